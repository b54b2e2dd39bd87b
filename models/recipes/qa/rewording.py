"""Training questions as visitors type them: polite or casual, short, and sometimes without spaces."""

from __future__ import annotations

import random
import re

# After 무엇, 누구, 어디, 언제 and 얼마, and then after a verb in the past tense.
AFTER_QUESTION_WORD = [
    "야",
    "예요",
    "에요",
    "지",
    "죠",
    "니",
    "인가요",
    "일까",
    "일까요",
    "임",
    "",
    "인지 알려줘",
]
AFTER_PAST = [
    "어",
    "어요",
    "니",
    "지",
    "죠",
    "나요",
    "을까",
    "을까요",
    "습니까",
    "냐",
    "음",
    "는지 알려주세요",
]
BARE = ["뭐야", "뭐예요", "뭔가요", "뭐지", "알려줘", "알려주세요", "궁금해요"]


def reword(question: str, rng: random.Random) -> str:
    text = question.strip().rstrip("?. ")
    copula = re.search(r"(무엇|누구|어디|언제|얼마)(인가요?|입니까|일까요?|이었는가|였나요?|였는가)$", text)
    verb = re.search(r"([가-힣])(는가|나요?|습니까|을까요?)$", text)
    if copula:
        text = text[: copula.start()] + copula[1].replace("무엇", "뭐") + rng.choice(AFTER_QUESTION_WORD)
    elif verb and (ord(verb[1]) - ord("가")) % 28 == 20:  # It ends in ㅆ.
        text = text[: verb.end(1)] + rng.choice(AFTER_PAST)
    elif text.endswith(("은", "는")):
        text = rng.choice([text[:-1], f"{text} {rng.choice(BARE)}"])
    text = text.replace("무엇을", rng.choice(["뭘", "뭐를"])).replace("어디에서", "어디서")
    text = text.replace(" 것은", " 건").replace(" 것이", " 게")
    words = text.split()
    if len(words) > 6 and rng.random() < 0.5:
        words = words[rng.randint(1, len(words) - 5) :]
    return ("" if rng.random() < 0.3 else " ").join(words) + rng.choice(["?", "?", ""])
