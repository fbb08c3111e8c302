import numpy as np


def set_display(precision=4):
    """Print arrays with few digits, no exponents, and lines that fit 80 columns."""
    np.set_printoptions(precision=precision, suppress=True, linewidth=76)
