"""Trains a Crewrift player that chooses goals, in whichever role it is dealt."""

from ppo import Trainer

trainer = Trainer(
    "crewrift",
    seconds=300,
    envs=64,
    n_steps=64,
    batch_size=512,
    n_epochs=3,
    learning_rate=1e-3,
    gamma=0.98,
    gae_lambda=0.85,
    ent_coef=0.01,
)
trainer.learn(1, task="game", opponent="easy")
trainer.test(100, "easy", task="game")
trainer.publish()
