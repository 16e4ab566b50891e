"""The heritage network, its losses and RotatE (H1–H11, H17), and the features that it reads."""
