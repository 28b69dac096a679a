"""Model-written reviews, made from a few parts."""

import random

TOPICS = ["soup", "terrace", "waiter", "coffee", "bread", "music", "garden", "pie"]
ENGLISH = {
    1: ["delicious", "lovely", "friendly and quick", "not bad", "excellent"],
    -1: ["awful", "cold and bland", "not good", "rude", "overpriced"],
}
# No lexicon knows these, so only training can.
INVENTED = {1: ["florpish", "zindly", "quarpy"], -1: ["grundy", "smorkish", "vexal"]}


def opinions(count, words=ENGLISH, seed=0):
    """Texts, and their labels: 1 and -1 in turn."""
    chance = random.Random(seed)
    labels = [1 if row % 2 else -1 for row in range(count)]
    texts = [f"The {chance.choice(TOPICS)} was {chance.choice(words[side])}." for side in labels]
    return texts, labels
