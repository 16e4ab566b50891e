"""Answering from the graph. Every word of a question must be accounted for, or there is no answer."""
