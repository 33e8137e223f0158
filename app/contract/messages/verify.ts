import type { Catalog } from '../message.ts';

export const VERIFY = {
  'verdict-and-more': { en: '{names} and {more} more', zh: '{names}（另有 {more} 项）' },
  'verdict-check-failed': {
    en: '{count} {count|check|checks} failed: {list}.',
    zh: '{count} 项检查未通过：{list}。',
  },
  'verdict-outside-scope': {
    en: '{count} {count|file|files} outside the scope changed: {list}.',
    zh: '改动了范围之外的 {count} 个文件：{list}。',
  },
  'verdict-nothing-changed': { en: 'The agent changed nothing.', zh: '智能体没有做任何改动。' },
  'verdict-tree-changed': {
    en: 'Files changed while the checks ran: {list}. A check must leave them as they are. Add what it makes to .git/info/exclude, or keep its repairs and verify again.',
    zh: '检查运行期间有文件发生了变化：{list}。检查不应改动文件。请把它生成的文件加入 .git/info/exclude，或保留它的修复后重新验收。',
  },
  'verdict-nested-repository': {
    en: 'A new git repository lies in the worktree, and no commit would carry its files: {list}. Remove its .git folder, or have git ignore it.',
    zh: '工作树中出现了新的 git 仓库，其中的文件不会随提交带上：{list}。请删除它的 .git 文件夹，或让 git 忽略它。',
  },
  'verdict-conflict-markers': {
    en: 'Conflict markers were left in {list}.',
    zh: '以下文件中残留了冲突标记：{list}。',
  },
  'verdict-too-large': {
    en: 'There is too much to judge: over 20,000 new files, or 500 MiB. Delete {list}, or have git ignore {count|it|them}.',
    zh: '新增内容过多（超过 20,000 个文件或 500 MiB），无法验收。请删除 {list}，或让 git 忽略。',
  },
  'verdict-branch-switched': {
    en: 'The worktree has left {list}, so merging that would not bring this work. Switch back, taking the changes along.',
    zh: '工作树已不在 {list} 上，合并该分支不会带上这些改动。请带着改动切换回去。',
  },
  'verdict-merge-differs': {
    en: 'A merge would not give the files that were checked. The commits, the index or the settings of git differ from the files in {list}. Commit the files as they are, or restore them.',
    zh: '合并的结果将与被检查的文件不同：提交、暂存区或 git 设置与以下文件不一致：{list}。请按现状提交这些文件，或将其还原。',
  },
  'verdict-not-committable': {
    en: 'No commit would carry {list}: {count|it is|they are} ignored, unreadable, in an empty submodule or outside the worktree. Move or delete {count|it|them}, or change .gitignore.',
    zh: '{list} 不会随提交带上：被 git 忽略、无法读取，或位于空的子模块中、工作树之外。请移动或删除，或修改 .gitignore。',
  },
  'verdict-absolute-link': {
    en: '{list} {count|links|link} into this worktree by its absolute path, and would lead nowhere in another checkout. Make {count|it|them} relative.',
    zh: '{list} 用绝对路径链接到此工作树内，换一个检出目录就会失效。请改为相对链接。',
  },
  'verdict-private-file': {
    en: 'The commit would carry {list}, which the checkout keeps out of git. Have .gitignore cover {count|it|them} again, and undo any `git add` of {count|it|them}.',
    zh: '提交会带上 {list}，而原检出目录不让 git 跟踪它们。请让 .gitignore 重新忽略它们，并撤销对它们的 `git add`。',
  },
  'verdict-submodule-changed': {
    en: 'A change inside a submodule cannot land: {list}.',
    zh: '子模块内部的改动无法合入：{list}。',
  },
  'ignored-files-appeared': {
    en: 'Git ignores {list}, which appeared or changed during the session. No merge will carry that, so make sure that the checks do not depend on it.',
    zh: '会话期间新增或改动的 {list} 被 git 忽略，合并不会带上。请确认检查并不依赖这些文件。',
  },
  'commit-in-submodule': {
    en: 'Files changed inside {list}, a repository of its own. Commit them there first, or no merge will carry them.',
    zh: '{list} 是独立的仓库，其中有文件被改动。请先在该仓库中提交，否则合并不会带上这些改动。',
  },
  'verify-unfinished': {
    en: 'Session {id} has an unfinished dispatch.',
    cli: 'Wait for it with `zcode-executor follow {id}`, or cancel it.',
    zh: '会话 {id} 还有未完成的工作。',
  },
  'verify-no-baseline': {
    en: 'Session {id} has no baseline to compare with. Send it a task first; its folder must be in a git repository.',
    zh: '会话 {id} 还没有可供比较的基线。请先给它发送任务；它的文件夹必须位于 git 仓库中。',
  },
  'verify-uncleared': {
    en: "No review has cleared the agent's edits to {count} {count|file|files}, so no check was run.",
    cli: 'Read them, then add --unreviewed.',
    zh: '智能体对 {count} 个文件的改动尚未通过审查，因此没有运行任何检查。',
  },
  'verify-no-checks': {
    en: 'Session {id} was given no checks.',
    cli: 'Run the tests yourself, and next time list them under `checks` in the header of the --task file.',
    zh: '会话 {id} 没有指定任何检查。',
  },
  'verify-cancelled': { en: 'Verify was cancelled, and gave no verdict.', zh: '验收已取消，没有得出结论。' },
  'worktree-being-verified': {
    en: 'Session {id} is being verified in {cwd}.',
    cli: 'Wait for the verdict, or run `zcode-executor cancel {id}`.',
    zh: '会话 {id} 正在 {cwd} 中验收。',
  },
  'no-such-check': {
    en: 'The latest verdict of session {id} has no check {number}.',
    zh: '会话 {id} 最近一次验收中没有第 {number} 项检查。',
  },
  'diff-no-repository': {
    en: '{cwd} is in no git repository, so its changes cannot be shown.',
    zh: '{cwd} 不在 git 仓库中，因此无法显示改动。',
  },
} as const satisfies Catalog;
