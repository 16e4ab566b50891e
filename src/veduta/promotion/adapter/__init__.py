"""The adapter (P1–P4, H15), through which taste and geography steer a frozen backbone."""
