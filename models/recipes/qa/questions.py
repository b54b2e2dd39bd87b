"""Turn a statement into a question about one of its noun phrases, by rules over morphemes.

Korean makes this easy: 세종이 1446년에 훈민정음을 반포했다 becomes 세종이 *언제* 훈민정음을
반포했는가? with the question word in place, or 세종이 훈민정음을 반포한 *해는?* as a relative clause.
"""

from __future__ import annotations

import random
from random import random as chance

from answer_types import AnswerTypes, Piece, pieces

from nlp.qa.morphemes import JOINED

NOMINAL = {"NNG", "NNP", "NNB", "NR", "SN", "SL", "SH", "XSN", "XPN", "SW", "SO", "W_SERIAL"}
PREDICATES = {"VV", "VA", "XSV", "XSA", "VCP"}
PARTICLES = {"JKS", "JKC", "JKG", "JKO", "JKB", "JX", "JC"}
NOT_ANSWERS = {"것", "수", "때", "후", "이후", "등", "중", "뒤", "데", "때문", "당시", "경우", "들", "바"}
NOT_ANSWERS |= {
    "동안",
    "대부분",
    "이상",
    "이하",
    "현재",
    "다음",
    "이전",
    "정도",
    "사이",
    "자신",
    "결과",
    "이때",
}
# A particle after a vowel, and the same one after a consonant.
AGREEING = [("가", "이"), ("를", "을"), ("는", "은"), ("와", "과"), ("로", "으로")]
FORMAL = ["는가/EF ?/SF", "나/EF ?/SF", "나요/EF ?/SF", "습니까/EF ?/SF"]
CASUAL = ["어/EF ?/SF", "어요/EF ?/SF", "니/EF ?/SF", "지/EF ?/SF", "어/EF", "죠/EF ?/SF", "나요/EF"]
FINALS = [pieces(text) for text in FORMAL * 4 + CASUAL]
COPULAS = [
    pieces(f"이/VCP {text}")
    for text in ["ᆫ가/EF ?/SF"] * 8
    + ["ᆫ가요/EF ?/SF"] * 3
    + ["ᆸ니까/EF ?/SF", "야/EF ?/SF", "야/EF", "예요/EF ?/SF", "지/EF ?/SF", "ᆯ까/EF ?/SF"]
]
QUESTION_WORDS = {
    "date": ["언제/NP", "언제/MAG"],
    "number": ["얼마/NNG", "얼마나/MAG"],
    "person": ["누구/NP"],
    "place": ["어디/NP"],
    "name": ["무엇/NP", "무엇/NP", "누구/NP", "어디/NP", "뭐/NP"],
    "thing": ["무엇/NP"] * 5 + ["뭐/NP"],
}
ATTRIBUTES = {"date": ["연도", "년도", "시기", "시점"], "place": ["장소", "지역", "위치"]}


def choose_answer(words: list[Piece], gaps: list[int]) -> tuple[int, int] | None:
    """A span of the sentence that someone might ask about, as (start, stop)."""
    spans, weights = [], []
    start = 0
    while start < len(words):
        stop = start
        while stop < len(words) and words[stop][1] in NOMINAL:
            stop += 1
        if words[start][1] == "SSO" and words[start][0] != "(":
            closing = [i for i in range(start + 2, min(start + 14, len(words))) if _closes(words[i])]
            if closing:
                spans.append((start + 1, closing[0]))
                weights.append(6.0)
        if stop > start and not (start and words[start - 1][1] == "SSO"):
            span = _trim(words, gaps, start, stop)
            if span:
                tags = {tag for _, tag in words[span[0] : span[1]]}
                spans.append(span)
                weights.append(4.0 if "NNP" in tags else 3.0 if "SN" in tags else 1.0)
        if words[start][0] == "기" and words[start + 1 : start + 2] == [("때문", "NNB")]:
            first = max(start - random.randint(4, 9), 0)
            while first and gaps[first] == JOINED:
                first -= 1
            spans.append((first, start + 2))
            weights.append(6.0)
        start = max(stop, start + 1)
    return random.choices(spans, weights)[0] if spans else None


def ask(words: list[Piece], gaps: list[int], span: tuple[int, int], types: AnswerTypes) -> list[Piece]:
    """A question whose answer is `words[span[0] : span[1]]`."""
    start, stop = span
    answer = words[start:stop]
    group = types.of(answer)
    if start and words[start - 1][1] == "SSO":
        start, stop, group = start - 1, stop + 1, "name"
    stop = _past_brackets(words, stop)
    after = stop
    while after < len(words) and (words[after][1] in PARTICLES or words[after][0] in ",들"):
        after += 1
    asks = pieces(random.choice(QUESTION_WORDS[group]))
    if group == "number" and answer[-1][1] in ("NNB", "NNG") and chance() < 0.6:
        asks = [("몇", "MM"), answer[-1] if chance() < 0.75 else ("개", "NNB")]
    closing = [("?", "SF")] if chance() < 0.5 else [*asks, *random.choice(COPULAS)]
    before = thin(words, gaps, 0, start)

    # 그의 비서인 ○○ → 그의 비서는?    그 나라의 수도는 ○○이다 → 그 나라의 수도는?
    title = start - 2 if words[max(start - 2, 0) : start] == pieces("이/VCP ᆫ/ETM") else start
    titled = title > 1 and words[title - 1][1] == "NNG" and answer[0][1] != "NNG"
    if titled and group != "date" and chance() < (0.7 if title < start else 0.3):
        return [*_topic([*thin(words, gaps, 0, title - 1), words[title - 1]]), *closing]
    if stop < len(words) and words[stop][1] == "VCP" and before and before[-1][1] == "JX":
        return [*before, *closing]

    # ○○ 교수는 … → 교수는 누구인가?
    role = _role_after(words, gaps, stop) if group in ("person", "name") else []
    if role and chance() < 0.25:
        return [*_topic([*before[-random.randint(1, 8) :] * (chance() < 0.6), *role]), *closing]
    if role and chance() < 0.7:
        after = stop + len(role) + 1
    else:
        role = []

    verbs = [i for i in range(after, len(words)) if words[i][1] in PREDICATES]
    while len(verbs) > 1 and (words[verbs[0]][0] in "대하 의하 위하 통하 인하" or chance() < 0.3):
        verbs.pop(0)
    verb = verbs[0] if verbs else len(words) - 1
    first = max(verb - (words[verb][1] in ("XSV", "XSA", "VCP")), after)
    between, predicate = thin(words, gaps, after, first), words[first : verb + 1]
    if chance() < 0.15 and verb + 4 < len(words):  # Clues from later in the sentence.
        later = thin(words, gaps, verb + 2, len(words) - 3)
        before = [*later[:10], *before]

    noun = types.hypernym(answer) if chance() < 0.6 and group not in ("date", "number") else None
    # ○○에 앨범을 발매했다 → 앨범의 발매일은?
    if group in ATTRIBUTES and words[verb][1] == "XSV" and first < verb and chance() < 0.3:
        owners = [_as_owner(piece) for piece in [*before, *between]]
        attribute = random.choice(ATTRIBUTES[group] if answer[-1][0] != "일" else ["일", "날짜"])
        return [*_topic([*owners, words[first], (attribute, "NNG")]), *closing]
    if role:
        noun = role[-1]
    elif titled and group != "date" and chance() < 0.5:
        noun, before = words[title - 1], thin(words, gaps, 0, title - 1)
    elif len(answer) > 1 and answer[-1][1] == "NNG" and group == "thing" and chance() < 0.5:
        noun = answer[-1]
    if answer[-1][0] == "때문":
        noun, asks = ("이유", "NNG"), [("왜", "MAG")]
    if chance() < 0.62:
        clause = [*before, *between] if chance() < 0.8 else [*between, *before]
        clause = [_as_subject(piece) for piece in clause]
        ending = [*_topic([noun]), *closing] if noun else types.ending(answer)
        return [*clause, *predicate, (random.choice(["ᆫ", "ᆫ", "는"]), "ETM"), *ending]

    particle = words[stop + len(role) : after]
    if group in ("date", "number") and answer[-1][1] != "SN" and chance() < 0.6:
        units = [piece for piece in answer if piece[1] in ("NNB", "NNG", "SL", "SW")]
        asks = [("몇", "MM"), *units[-1:]]
    elif group == "date":
        particle = [piece for piece in particle if piece[0] != "에"]
    elif noun and asks[0][0] != "왜" and chance() < 0.7:
        asks = [(random.choice(["어떤", "어느", "무슨"]), "MM"), noun]
    middle = [*asks, *(_agree(asks[-1], _as_subject(piece)) for piece in particle[:1]), *particle[1:]]
    clause = [*before, *middle, *between] if chance() < 0.6 else [*before, *between, *middle]
    past = [("었", "EP")] if chance() < 0.7 else []
    return [*clause, *predicate, *past, *random.choice(FINALS)]


def thin(words: list[Piece], gaps: list[int], start: int, stop: int) -> list[Piece]:
    """Some of the words in a range: people leave most of a long sentence out of their question."""
    groups: list[list[Piece]] = []
    place = start
    while (place := _past_brackets(words, place)) < stop:
        if not groups or gaps[place] != JOINED:
            groups.append([])
        if words[place][1] not in ("SP", "SSO", "SSC", "SF", "MAJ"):
            groups[-1].append(words[place])
        place += 1
    keep = random.choice((1, 2, 3, 3, 4, 4, 5, 6, 8))
    if len(groups) > keep:
        opening = groups[: random.choice((0, 0, 1, 1, 2, 3))][: len(groups) - keep]
        groups = [*opening, *groups[-keep:]]
    groups = [group for group in groups if chance() > 0.15]
    if len(groups) > 2 and chance() < 0.25:
        cut = random.randrange(1, len(groups))
        groups = groups[cut:] + groups[:cut]
    return [piece for group in groups for piece in group]


def _trim(words: list[Piece], gaps: list[int], start: int, stop: int) -> tuple[int, int] | None:
    """The part of a run of nouns that makes a natural answer."""
    if stop < len(words) and words[stop][1] in ("XSV", "XSA"):  # The last noun is a verb's root.
        stop -= 1
    edges = [start]
    for place in range(start + 1, stop):
        # A date, a name and a title are separate answers even when they stand side by side.
        tag, last = words[place][1], words[place - 1]
        if gaps[place] != JOINED and (
            (tag == "NNP") > (last[1] == "NNP")
            or (tag == "SN") > (last[1] in ("NNB", "NR") or last[0] == "기원전")
            or (last[1] == "NNB") > (tag in ("SN", "NNB"))
            or chance() < (0.45 if last[1] == "NNP" and tag == "NNG" and len(last[0]) == 3 else 0.12)
        ):
            edges.append(place)
    part = random.choice([*range(len(edges)), len(edges) - 1])
    start, stop = edges[part], [*edges, stop][part + 1]
    while stop > start and words[stop - 1][0] in NOT_ANSWERS:
        stop -= 1
    if stop <= start or stop - start > 10 or words[start][1] in ("NNB", "XSN", "SO", "SW"):
        return None
    if words[stop - 1] == ("적", "XSN") or words[stop - 1][1] in ("XPN", "SO"):
        return None
    if start > 1 and chance() < 0.4 and words[start - 2][1] in ("NNG", "NNP"):
        joiner = words[start - 1][1]  # A와 B, A의 B
        if joiner == "JC" or (joiner == "JKG" and words[start][1] == "NNG"):
            start -= 2
            start = _word_start(words, gaps, start)
    if chance() < 0.6:  # A, B, C
        listed, commas = start, 0
        while listed > 1 and words[listed - 1][0] == "," and words[listed - 2][1] in ("NNG", "NNP"):
            listed, commas = _word_start(words, gaps, listed - 2), commas + 1
        if commas > 1 and words[stop : stop + 1] != [(",", "SP")]:
            start = listed
    return start, stop


def _word_start(words: list[Piece], gaps: list[int], place: int) -> int:
    while place and gaps[place] == JOINED and words[place - 1][1] in NOMINAL:
        place -= 1
    return place


def _role_after(words: list[Piece], gaps: list[int], place: int) -> list[Piece]:
    """The title that follows a name, as in 김구 주석은 or 김구 임시정부 주석이."""
    for end in range(place + 1, min(place + 5, len(words))):
        if words[end - 1][1] not in ("NNG", "NNP") or gaps[place] == JOINED:
            break
        if words[end][1] in PARTICLES and words[end - 1][1] == "NNG":
            return words[place:end]
    return []


def _as_owner(piece: Piece) -> Piece:
    return ("의", "JKG") if piece[1] in ("JKS", "JKO", "JX") else piece


def _closes(piece: Piece) -> bool:
    return piece[1] == "SSC" and piece[0] != ")"


def _past_brackets(words: list[Piece], place: int) -> int:
    if place < len(words) and words[place][0] == "(":
        for later in range(place, min(place + 20, len(words))):
            if words[later][0] == ")":
                return later + 1
    return place


def _topic(words: list[Piece]) -> list[Piece]:
    return [*words, _agree(words[-1], ("는", "JX"))]


def _agree(word: Piece, particle: Piece) -> Piece:
    ends_in_consonant = (ord(word[0][-1:] or "가") - ord("가")) % 28 > 0
    forms = next((pair for pair in AGREEING if particle[0] in pair), None)
    return (forms[ends_in_consonant], particle[1]) if forms else particle


def _as_subject(piece: Piece) -> Piece:
    return {("은", "JX"): ("이", "JKS"), ("는", "JX"): ("가", "JKS")}.get(piece, piece)
