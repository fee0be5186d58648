"""Junk for benchmarks/quality.py, made from a corpus's own prose. It shares no code or text with the checker's training.

The "tuning" set may be studied. The "final" set has other methods and other phrases, and is only for the published figure.
"""

import re
from collections import Counter
from random import Random

import jieba

KINDS = ("mojibake", "stuffing", "menu", "shuffled", "loop", "pleasantry")

PLEASANTRIES = {
    (
        "tuning",
        "zh",
    ): """前排围观，感谢大佬！ 太有用了，已转发给同事。 看完了，收获满满。 老师讲得真好，谢谢老师。 来晚了，先占个座。
        希望以后多发一些这样的内容。 亲，在的呢，有事您说话。 给您添麻烦了，实在抱歉。 祝您周末愉快，阖家幸福！ 没事没事，别放在心上。
        久仰久仰，幸会幸会。 承蒙关照，不胜感激。 改天请你吃饭啊。 说得对，我也是这么想的。 好的呢，这边已经知道了哦。 慢走，路上小心。
        一如既往地支持你。 哇，也太厉害了吧！ 虽然看不懂，但还是要赞一个。 您过奖了，我还差得远呢。""",
    ("tuning", "en"): """What a fantastic read!  Thanks a million for putting this together.  You made my day.
        I couldn't agree more.  Please accept our sincere apologies.  It was lovely to hear from you.  Keep them coming!
        Hope the family is doing well.  This deserves way more attention.  Just stopping by to say hello.
        We appreciate you reaching out.  Stay safe out there.  Brilliant as always.  No worries whatsoever.
        Let's catch up sometime soon.  I am so glad I found this page.  Much obliged.  Well said, sir.
        Don't hesitate to get in touch.  Enjoy the rest of your evening.""",
    (
        "final",
        "zh",
    ): """新年快乐，恭喜发财！ 多谢指点，茅塞顿开。 写得真用心，必须支持。 您先忙，我就不打扰了。 招待不周，请多见谅。
        认识您很高兴，以后请多指教。 好文章，拜读了。 感恩遇见，一路有你。 没问题的，您放心好了。 天冷了，注意身体呀。 默默点个赞就走。
        哈哈，彼此彼此。 谢谢亲的好评，我们会继续努力的。 这也太赞了，爱了爱了。 替我向家里人问好。 劳您费心了，改日再谢。 嗯，是这么个理儿。
        愿一切安好，心想事成。 坐等更新，博主加油。 有空常来玩啊。""",
    ("final", "en"): """Happy holidays to you and yours!  Thanks again, you're a star.  Such an inspiring piece.
        Pleased to meet you.  The pleasure is all mine.  Sorry for the late reply.  I always enjoy your writing.
        Looking forward to hearing from you.  Couldn't be happier for you.  You guys are the best.  Good to know, thanks.
        We hope you had a pleasant stay.  Spot on, as usual.  Give my love to everyone.  That means a lot, honestly.
        Thanks for taking the time.  Have a safe journey home.  First time here and I love it.  Anytime, my friend.
        Best of luck going forward.""",
}
MENU_ENTRIES = {
    (
        "tuning",
        "zh",
    ): """网站首页 公司简介 企业文化 荣誉资质 产品展示 工程案例 新闻中心 在线留言 人力资源 联系我们 会员登录 免费注册 设为首页
        加入收藏 服务支持 资料下载 销售网络 投资者关系 社会责任 党建工作 通知公告 合作伙伴 解决方案 发展历程 组织架构 下一页""",
    ("tuning", "en"): """Home  Who We Are  What We Do  Our Work  Insights  Get in Touch  Log In  My Account  Basket
        New Arrivals  Best Sellers  Clearance  Investors  Sustainability  Newsroom  Locations  Support  Documentation
        Legal  Site Map  Testimonials  Request a Quote  Portfolio  Events  FAQ  Next Page""",
    (
        "final",
        "zh",
    ): """首页 要闻 时评 图库 直播 书架 玄幻 都市 完本 充值 作者专区 酒店 机票 攻略 门票 我的足迹 商家入驻 领券中心 今日特价
        帮助中心 举报入口 科室导航 专家介绍 就医指南 切换城市 忘记密码 繁體版 返回顶部""",
    ("final", "en"): """Main Page  Browse  Top Rated  Coming Soon  Watchlist  Hotels  Flights  Car Hire  Things to Do
        Find a Doctor  Patients and Visitors  Pay My Bill  Volunteer  Donate  Fixtures  Tickets  Club Shop  Sign Up
        Forgot Password  Change Region  Report a Problem  Contact Us  Terms and Conditions  Editor's Picks  About  Top""",
}
SALES_WORDS = {
    ("tuning", "zh"): "价格 厂家 批发 哪家好 多少钱 排名 官网 定制",
    ("tuning", "en"): "cheap  best  buy  online  near me  discount  for sale  reviews",
    ("final", "zh"): "免费下载 最新版 大全 怎么样 加盟 报价 教程 十大品牌 附近",
    ("final", "en"): "free download  top 10  coupon  wholesale  low price  how to  services  2024  deals",
}


class JunkMaker:
    """Each kind is a method that takes good prose and gives one junk document."""

    def __init__(self, which: str, language: str) -> None:
        self.random = Random(f"{which} {language}")
        self.key, self.final, self.chinese = (which, language), which == "final", language == "zh"
        self.space, self.stop, self.comma = ("", "。", "，") if self.chinese else (" ", ". ", ", ")

    def pool(self, table: dict[tuple[str, str], str]) -> list[str]:
        return re.split(r"\s+" if self.chinese else r"\s{2,}", table[self.key])

    def words(self, text: str) -> list[str]:
        return [word for word in jieba.lcut(text) if word.strip()] if self.chinese else text.split()

    def topics(self, text: str) -> list[str]:
        words = (word for word in self.words(text) if word.isalpha() and len(word) >= (2 if self.chinese else 5))
        return [word for word, _ in Counter(words).most_common(40)]

    def mojibake(self, text: str) -> str:
        if self.chinese:
            pairs = [("utf-8", "gb18030"), ("utf-8", "latin-1"), ("big5", "gbk"), ("gb18030", "cp437")]
            if self.final:
                pairs = [("utf-8", "big5"), ("utf-8", "shift_jis"), ("gbk", "euc_kr"), ("utf-8", "mac_roman")]
                pairs += [("gbk", "cp1251"), ("utf-16-le", "gbk")]
        else:  # plain English is the same in most encodings, so it first gets a typesetter's spaces and marks
            text = re.sub(" ", lambda _: self.random.choice(["\xa0", " ", " ", " ", " — "]), text.replace("'", "’"))
            pairs = [("utf-8", "cp1252"), ("utf-8", "cp437"), ("utf-8", "gbk")]
            if self.final:
                pairs = [("utf-8", "mac_roman"), ("utf-8", "cp1251"), ("cp1252", "utf-8"), ("utf-8", "utf-16-be")]
        written, read = self.random.choice(pairs)
        return text.encode(written, "ignore").decode(read, "replace").replace("\0", "")

    def stuffing(self, text: str) -> str:
        pick, topics, sales = self.random.choice, self.topics(text), self.pool(SALES_WORDS)
        few = topics[: self.random.randint(2, 12)]
        phrases = [self.space.join(self.random.sample([pick(few), pick(sales), pick(topics)], 3)) for _ in range(45)]
        if self.random.random() < 0.6:
            return pick(["_", self.stop, " - ", "\n\n"] if self.final else [self.comma, " ", " #"]).join(phrases)
        if self.final:  # one phrase pushed into good prose, every few words
            pushed = self.space.join([few[0], pick(sales)])
            words = self.words(text)[:120]
            return self.space.join(word if at % 4 else self.space.join([word, pushed]) for at, word in enumerate(words))
        frame = "想找{}就来{}，我们的{}是最好的。" if self.chinese else "For {} try our {}, the number one {}. "
        return "".join(frame.format(*phrases[start : start + 3]) for start in range(0, 30, 3))

    def menu(self, text: str) -> str:
        entries = [*self.random.sample(self.pool(MENU_ENTRIES), 22), *map(str.title, self.topics(text)[:12])]
        self.random.shuffle(entries)
        forms = (
            ["{} » ", "1. {}\n", "[{}] ", "{}\t", "{} ({})\n\n"] if self.final else ["{} | ", "- {}\n", "{}\n\n", "{} "]
        )
        form = self.random.choice(forms)
        return "".join(form.format(entry, self.random.randint(1, 99)) for entry in entries)

    def shuffled(self, text: str) -> str:
        words = self.words(text)
        if self.final and self.random.random() < 0.25:
            return self.space.join(reversed(words))
        width = self.random.choice([8, 25, len(words)] if self.final else [12, 50, len(words)])
        windows = (words[start : start + width] for start in range(0, len(words), width))
        return self.space.join(word for window in windows for word in self.random.sample(window, len(window)))

    def loop(self, text: str) -> str:
        words = self.words(text)
        start, width = self.random.randrange(40), self.random.randint(3, 25)
        unit = self.space.join(words[start : start + width])
        times = range(max(6, 500 // len(unit)))
        if self.random.random() < 0.5:
            return self.space.join([*words[:start], *(unit for _ in times)])
        if self.final:  # one word changes on each round
            return "".join(f"{unit}{self.space}{self.random.choice(words)}{self.stop}" for _ in times)
        return "\n".join(f"{number + 1}. {unit}" for number in times)

    def pleasantry(self, text: str) -> str:
        lines = self.random.sample(self.pool(PLEASANTRIES), self.random.randint(10, 18))
        return self.random.choice([self.space, "\n\n"]).join(lines)
