"""The few words that are ours and not the source's, in both languages."""

from typing import Any, NamedTuple

from corpusmill.core.text import is_chinese


class Wording(NamedTuple):
    colon: str
    comma: str
    semicolon: str
    and_more: str
    questions_on: str
    question: str
    answer: str
    follow_up: str
    added: str
    overview: str
    details: str
    more: str
    facts: str
    cautions: str
    next_steps: str
    steps: str
    repeated: str
    contents: str
    wiki: str
    source: str
    asked: str
    methods: dict[str, str]
    continue_text: tuple[str, ...]
    about_section: tuple[str, ...]
    about_article: tuple[str, ...]
    edition: str
    in_document: str
    section: str
    subsection: str


WORDING = {
    "zh": Wording(
        colon="：",
        comma="、",
        semicolon="；",
        and_more="等",
        questions_on="关于{}的问答",
        question="问题",
        answer="解答",
        follow_up="追问",
        added="补充",
        overview="概述",
        details="要点",
        more="其他要点",
        facts="基本信息",
        cautions="问题与注意事项",
        next_steps="后续事项",
        steps="步骤",
        repeated="（连续 {} 次）",
        contents="目录",
        wiki="知识库",
        source="来源",
        asked="{} 条记录问到这个问题",
        methods={
            "source": "由原文语句整理，未使用模型",
            "model": "由模型撰写，已对照原文检查",
            "fallback": "模型的稿件未被采用，全部或部分由原文语句整理",
            "edited": "经人工修改",
        },
        continue_text=("请续写下面的文字：", "接着下面的内容写下去：", "下面是一篇文档的片段，请写出后文："),
        about_section=(
            "《{title}》的{section}部分讲了什么？",
            "请介绍《{title}》中{section}的内容。",
            "关于{section}，《{title}》是怎么说的？",
        ),
        about_article=("《{title}》{edition}{section}是怎样规定的？", "《{title}》{edition}{section}的内容是什么？"),
        edition="（{}年版）",
        in_document="关于《{title}》：{section}",
        section="“{1}”",
        subsection="“{0}”下的“{1}”",
    ),
    "en": Wording(
        colon=": ",
        comma=", ",
        semicolon="; ",
        and_more=", and more",
        questions_on="Questions: {}",
        question="Question",
        answer="Answer",
        follow_up="Follow-up",
        added="Added",
        overview="Overview",
        details="Details",
        more="Other points",
        facts="Key facts",
        cautions="Problems and cautions",
        next_steps="Next steps",
        steps="Steps",
        repeated=" ({} times in a row)",
        contents="Contents",
        wiki="Wiki",
        source="Source",
        asked="Asked in {} records",
        methods={
            "source": "Arranged from the source's own sentences, with no model",
            "model": "Written by a model and checked against the source",
            "fallback": "The model's draft was not used: all or part is the source's own sentences",
            "edited": "Edited by a reviewer",
        },
        continue_text=("Continue this text:", "Write what comes next:", "Here is part of a document. Carry it on:"),
        about_section=(
            'What does "{title}" say about {section}?',
            'Explain the section {section} of "{title}".',
            'In "{title}", what is covered by {section}?',
        ),
        about_article=('What does {section} of "{title}"{edition} provide?',),
        edition=" ({})",
        in_document='About "{title}": {section}',
        section='"{1}"',
        subsection='"{1}" (under "{0}")',
    ),
}


def language_of(text: str, metadata: dict[str, Any]) -> str:
    """Which of the two languages a record's prompts and headings are in."""
    language = str(metadata.get("language") or ("zh" if is_chinese(text) else "en"))
    return "zh" if language.startswith("zh") else "en"
