"""How the model learnt."""
