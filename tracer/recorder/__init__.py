"""Run a script in a child process and write down what happened."""
