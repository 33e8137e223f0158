import type { Catalog } from '../message.ts';

export const TASK_HEADER = {
  'header-fault': { en: '{path}, line {line}: {problem}', zh: '{path} 第 {line} 行：{problem}' },
  'header-unclosed': {
    en: 'the header that starts here never ends. Close it with a line of ---.',
    zh: '从这里开始的头部没有结束。请用单独一行 --- 收尾。',
  },
  'header-misplaced': {
    en: 'this looks like part of the header, but is not in it. Put it between two lines of --- at the top of the file. If it is only text, reword it, or put it in a code block below a header, which may be empty.',
    zh: '这一行像是头部的内容，却不在头部里。请把它放到文件开头的两行 --- 之间。如果它只是正文，请换个写法，或把它放进头部之后的代码块（头部可以为空）。',
  },
  'header-heading': {
    en: "this looks like a heading of the task's text. Close the header above it with a line of ---, or indent it if it is a comment.",
    zh: '这一行像是正文的标题。请在它上方用一行 --- 结束头部；如果它是注释，请缩进。',
  },
  'header-too-long': {
    en: 'the header passes {limit} characters here. Close it earlier, or move long scripts into files.',
    zh: '头部到这里已超过 {limit} 个字符。请提前结束头部，或把长脚本移到文件里。',
  },
  'header-control-character': {
    en: 'this line holds an invisible control character. Type it again.',
    zh: '这一行含有不可见的控制字符，请重新输入。',
  },
  'header-no-key': {
    en: 'expected a key, a colon and a space, as in {example}. Indent what belongs to the key above, and close the header with a line of --- before the text.',
    zh: '这里应当是“键: 值”，例如 {example}。属于上一个键的内容请缩进；正文之前请用一行 --- 结束头部。',
  },
  'header-unknown-key': {
    en: 'unknown key "{name}". Did you mean "{meant}"?',
    zh: '无法识别键“{name}”。是不是想写“{meant}”？',
  },
  'header-key-twice': {
    en: '{key} is given twice. Write one list.',
    zh: '{key} 出现了两次，请合并成一个列表。',
  },
  'header-not-text': {
    en: '{key} takes a list of text, each item on its own line after "- ". Put a value that holds ": " or starts with a bracket in quotes, as in {example}.',
    zh: '{key} 应当是文本列表，每项单独一行，以“- ”开头。含有“: ”或以括号开头的值请加引号，例如 {example}。',
  },
  'header-empty-value': {
    en: '{key} has an empty value. Remove it or fill it in, as in {example}.',
    zh: '{key} 有一个空值。请删掉或补全，例如 {example}。',
  },
  'header-empty-scope': {
    en: 'scope is empty. Leave it out, or list what may change, as in {example}.',
    zh: 'scope 是空的。请删掉它，或列出允许修改的文件，例如 {example}。',
  },
  'header-open-list': {
    en: 'the list that starts with this bracket does not end with one. Write it as in {example}.',
    zh: '以方括号开头的列表没有以方括号结束。请参照 {example}。',
  },
  'header-quotes': {
    en: 'it is not clear where this value starts and ends. Give each value one pair of straight quotes, as in {example}.',
    zh: '无法确定这个值的起止位置。请给每个值加一对英文引号，例如 {example}。',
  },
  'header-backslash': {
    en: 'within double quotes a backslash starts an escape. Use single quotes, or write it twice.',
    zh: '双引号内的反斜杠表示转义。请改用单引号，或连写两个反斜杠。',
  },
  'header-comment': {
    en: '"{rest}" would be dropped as a comment. If it is one, put a space after the #. If not, put that word in quotes.',
    zh: '“{rest}”会被当作注释丢掉。如果确实是注释，请在 # 后加空格；否则请给这个词加引号。',
  },
  'header-folded': {
    en: 'this may be another command of {key}, or the rest of the one above. Start each command with "- ", end a line that goes on with \\, or put a script under "- |".',
    zh: '无法确定这是 {key} 的另一条命令，还是上一条的后半部分。请让每条命令以“- ”开头，续行时在行尾加 \\，或把脚本写在“- |”之下。',
  },
  'header-comma': {
    en: 'this comma may part two commands of {key}, or belong to one. Put each command in quotes, on its own line after "- ".',
    zh: '无法确定这个逗号是在分隔 {key} 的两条命令，还是命令的一部分。请给每条命令加引号，单独一行并以“- ”开头。',
  },
  'header-look-alike': {
    en: 'the shell takes "{sign}" for a letter. Type the plain ASCII sign, or put the text in straight quotes.',
    zh: 'shell 会把“{sign}”当作普通文字。请改用半角符号，或给这段文字加英文引号。',
  },
  'header-uneven-script': {
    en: "this line is indented less than its script's first line. Indent the whole script alike.",
    zh: '这一行的缩进比脚本的第一行少。请让整段脚本的缩进保持一致。',
  },
  'header-heredoc': {
    en: 'the here-document in this script never ends. Put {word} alone on a line, indented exactly like the first line of the script.',
    zh: '这段脚本里的 here-document 没有结束。请把 {word} 单独写在一行，缩进与脚本的第一行完全相同。',
  },
  'header-several-globs': {
    en: '"{text}" may be several globs, or one name with a space. Write a list, with each glob in quotes.',
    zh: '无法确定“{text}”是多个 glob，还是一个带空格的名称。请写成列表，并给每个 glob 加引号。',
  },
  'header-glob-outside': {
    en: '"{text}" is not inside the worktree. Write it relative to the worktree, as in {example}.',
    zh: '“{text}”不在工作树内。请写成相对于工作树的路径，例如 {example}。',
  },
} as const satisfies Catalog;
