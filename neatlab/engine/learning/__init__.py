"""The learner: a critic that learns from every step, and teaches one small network by gradient.

It follows TD3 (Fujimoto, van Hoof and Meger, 2018), beside a population as in evolutionary
reinforcement learning (Khadka and Tumer, 2018).
"""
