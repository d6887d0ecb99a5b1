"""A small generated corpus, for working through the lessons with no network."""

import random
from collections.abc import Sequence

from .corpus import Corpus, Split, make_split
from .practice_words import EVERYDAY, NEWSGROUPS, NEWSWIRE, SUBTOPICS


def practice_newsgroups(*, remove: Sequence[str] = (), seed: int = 0) -> Corpus:
    """Posts in six groups, one group each. As in the real ones, headers hint at the group."""
    generator = random.Random(seed)
    groups = sorted(NEWSGROUPS)
    hosts = dict(zip(groups, ["elm", "oak", "fir", "ash", "yew", "bay"], strict=True))

    def split(size: int) -> Split:
        labels = [[groups[number % len(groups)]] for number in range(size)]
        texts, titles = [], []
        for (group,) in labels:
            stray = NEWSGROUPS[generator.choice(groups)]
            title, body = _compose(generator, [NEWSGROUPS[group]] * 3 + [stray], topical=0.14)
            host = hosts[group if generator.random() < 0.4 else generator.choice(groups)]
            header = f"From: poster@{host}.example\nSubject: {title}\n\n"
            texts.append(body if "headers" in remove else header + body)
            titles.append(title)
        return make_split(texts, labels, groups, titles)

    return Corpus("Practice posts", groups, split(720), split(480), True, "english")


def practice_reuters(*, seed: int = 0) -> Corpus:
    """Stories with none, one or several topics, a few of them common and most rare."""
    generator = random.Random(seed)
    topics = sorted(NEWSWIRE)

    def draw_topics() -> list[str]:
        drawn = [topic for topic, (share, _) in NEWSWIRE.items() if generator.random() < share]
        children = [child for topic in drawn for child in SUBTOPICS.get(topic, ())]
        return drawn + [child for child in children if generator.random() < 0.45]

    def split(size: int) -> Split:
        labels = [draw_topics() for _ in range(size)]
        texts, titles = [], []
        for own in labels:
            word_lists = [NEWSWIRE[topic][1] for topic in [*own * 3, generator.choice(topics)]]
            title, body = _compose(generator, word_lists, topical=0.08 + 0.14 * len(own))
            texts.append(f"{title.upper()}\n{body}")
            titles.append(title.upper())
        return make_split(texts, labels, topics, titles)

    return Corpus("Practice stories", topics, split(900), split(400), True, "english")


def _compose(generator: random.Random, word_lists: list[str], topical: float) -> tuple[str, str]:
    """A title and a body in which the share `topical` of the words comes from `word_lists`."""
    everyday, vocabularies = EVERYDAY.split(), [words.split() for words in word_lists]

    def word(topical: float) -> str:
        words = generator.choice(vocabularies) if generator.random() < topical else everyday
        return words[int(len(words) * generator.random() ** 2)]

    def sentence(length: int, topical: float) -> str:
        return " ".join(word(topical) for _ in range(length)).capitalize()

    body = [sentence(generator.randint(6, 12), topical) for _ in range(generator.randint(3, 8))]
    return sentence(4, 2 * topical), ". ".join(body) + "."
