"""Practice and feedback, made from the same traces and cards: worksheet, quiz and diff."""
