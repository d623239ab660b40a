"""Words that frame a question without saying what it is about.

"When", "where", "why" and "not" are left out: they change what is being asked.
"""

_ENGLISH = """
a about am an and any are as ask asked asking at be been by can could did do does for from give
had has have how i if in information into is it its kindly know me my of on or our please query
regarding should so some tell that the their them there these they this to us want wants was we
were what which will with would you your
"""
_CHINESE = """
请问 怎么样 怎么办 怎么 怎样 如何 什么 哪些 咋办 可以 应该 需要 一般 主要 以及 进行
的 了 吗 呢 啊 吧 么 是 有 在 和 与 及 其 或 咋 啥 会 要 该 我
"""

FUNCTION_WORDS = (*_ENGLISH.split(), *_CHINESE.split())
