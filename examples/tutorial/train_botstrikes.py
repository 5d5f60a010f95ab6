"""Trains a shooter, one against one."""

from ppo import Trainer

trainer = Trainer(
    "botstrikes",
    seconds=300,
    envs=128,
    n_steps=32,
    batch_size=512,
    n_epochs=3,
    learning_rate=1e-3,
    gamma=0.98,
    gae_lambda=0.8,
    ent_coef=0.003,
)
trainer.learn(0.7, task="duel", opponent="fair")
trainer.model.lr_schedule = lambda _: 2.5e-4  # smaller steps, so that the policy settles
trainer.go_on(0.3)
trainer.test(500, "fair", task="duel")
trainer.publish()
