"""How real a generated picture looks, how true it is to the place, and how well it suits a taste (P6–P9)."""
