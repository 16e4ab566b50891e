"""How real a generated picture looks, how true it is to the place, and how well it suits a taste (P6–P9)."""

from veduta.promotion.rewards.equations import total_reward
from veduta.promotion.rewards.judges import Rewards, Scores, score_pictures

__all__ = ["Rewards", "Scores", "score_pictures", "total_reward"]
