import type { Catalog } from '../message.ts';
import { LANDING } from './landing.ts';

export const TASKS = {
  ...LANDING,
  'git-too-old': {
    en: 'Tasks need git {needed} or later, and this is {version}. Upgrade git.',
    zh: '任务需要 git {needed} 或更高版本，当前是 {version}。请升级 git。',
  },
  'checkout-failed': {
    en: 'The files could not be checked out. {cause}',
    zh: '无法检出文件。{cause}',
  },
  'submodule-behind': {
    en: 'The submodule {folder} lacks commit {commit}. Run `git submodule update` in your checkout.',
    zh: '子模块 {folder} 缺少提交 {commit}。请在你的工作区中运行 `git submodule update`。',
  },
  'task-lacks-key': {
    en: '{name} has no `{key}` in its header. A task needs both, between two lines of ---, as in scope: ["src/**"] and checks: ["npm test"].',
    zh: '{name} 的头部缺少 `{key}`。任务需要在两行 --- 之间同时写明这两项，例如 scope: ["src/**"] 和 checks: ["npm test"]。',
  },
  'task-lacks-text': {
    en: '{name} has a header and nothing else. Write what the agent is to do below it.',
    zh: '{name} 只有头部，没有正文。请在头部下方写明要智能体做什么。',
  },
  'task-text-lost': {
    en: 'The stored text of task {id} is missing or has been changed.',
    zh: '任务 {id} 保存的正文已丢失或被改动。',
    cli: 'Give it again with `zcode-executor rework {id} --task <file>`.',
  },
  'task-outside-repository': {
    en: '{cwd} is in no git repository. Start the task from your checkout.',
    zh: '{cwd} 不在 git 仓库中。请从你的工作区发起任务。',
  },
  'task-inside-task': {
    en: 'This folder is the worktree of task {id}. Start the task from your own checkout, {checkout}.',
    zh: '这个文件夹是任务 {id} 的工作树。请从你自己的工作区 {checkout} 发起任务。',
  },
  'task-from-subfolder': {
    en: 'The scope, the set-up and the checks start at the top of the repository, {checkout}, not in this folder.',
    zh: '范围、准备命令和检查都从仓库顶层 {checkout} 算起，而不是当前文件夹。',
  },
  'head-detached': {
    en: '{checkout} has a detached HEAD, so there is no branch to land on. Switch to one.',
    zh: '{checkout} 处于分离 HEAD 状态，没有可合入的分支。请先切换到一个分支。',
    cli: 'Or name one with --base.',
  },
  'base-has-no-commit': {
    en: 'The branch {base} has no commit yet, so there is nothing to start from. Make a first commit.',
    zh: '分支 {base} 还没有任何提交，任务无从开始。请先做第一次提交。',
  },
  'base-unknown': {
    en: 'There is no local branch {base}. The base must be one, since the task lands on it.',
    zh: '没有名为 {base} 的本地分支。任务要合入基准分支，因此它必须是本地分支。',
  },
  'uncommitted-in-scope': {
    en: "Your checkout has uncommitted changes in the task's scope: {files}. The agent does not see them, and the task cannot land over them. Commit or stash them.",
    zh: '你的工作区在任务范围内有未提交的改动：{files}。智能体看不到它们，任务也无法覆盖它们合入。请先提交或贮藏。',
    cli: 'If you act for the user, ask them first.',
  },
  'too-many-tasks': {
    en: '{limit} tasks are open already. Land or discard some.',
    zh: '已有 {limit} 个未结束的任务。请先合入或放弃其中一些。',
    cli: '`zcode-executor list --open` shows them.',
  },
  'note-too-long': {
    en: 'The note is over {limit} KiB. Shorten it.',
    zh: '说明超过了 {limit} KiB，请缩短。',
  },
  'not-a-task': {
    en: '{id} is a plain session, not a task: its worktree is yours to merge and delete.',
    zh: '{id} 是普通会话而不是任务：它的工作树由你自己合并和删除。',
    cli: 'Tasks are made with `zcode-executor run`.',
  },
  'task-has-landed': {
    en: 'Task {id} has landed, and its worktree is gone. Start a new task for more work.',
    zh: '任务 {id} 已合入，工作树已删除。如需继续，请发起新任务。',
  },
  'task-was-discarded': {
    en: 'Task {id} was discarded, and its worktree is gone. Start a new task.',
    zh: '任务 {id} 已放弃，工作树已删除。请发起新任务。',
  },
  'task-busy': {
    en: 'Task {id} is still under way. Wait for it, or stop it.',
    zh: '任务 {id} 仍在进行中。请等它结束，或停止它。',
    cli: 'Run `zcode-executor follow {id}` or `zcode-executor cancel {id}`.',
  },
  'task-stale': {
    en: 'Task {id} was interrupted. Resume it, or stop it.',
    zh: '任务 {id} 被中断了。请恢复它，或停止它。',
    cli: 'Run `zcode-executor send {id} --resume --wait` or `zcode-executor cancel {id}`.',
  },
  'task-not-set-up': {
    en: 'The worktree of task {id} is not set up. Rework the task to try again.',
    zh: '任务 {id} 的工作树尚未准备好。请返工以重试。',
    cli: 'Run `zcode-executor rework {id} --wait`.',
  },
  'task-not-landed': {
    en: 'Task {id} has not landed, and removing it would lose its work. Land it or discard it first.',
    zh: '任务 {id} 尚未合入，删除它会丢失其成果。请先合入或放弃。',
    cli: 'To give it up, run `zcode-executor discard {id}`.',
  },
  'rework-needs-note': {
    en: 'Task {id} has passed, so the agent would have nothing to do. Say in a note what is to change.',
    zh: '任务 {id} 已通过，智能体将无事可做。请在说明中写明要改什么。',
  },
  'task-host-crashed': {
    en: 'The host stopped before this task had ended.',
    zh: '任务结束前，宿主进程停止了。',
  },
  'task-host-quit': {
    en: 'The host was quit before this task had ended.',
    zh: '任务结束前，宿主进程被退出了。',
  },
  'task-cancelled': { en: 'The task was cancelled.', zh: '任务已取消。' },
  'task-not-passed': { en: 'The work did not pass.', zh: '成果未通过验收。' },
  'task-unreviewed': {
    en: 'No review has cleared the edits to {files}, and the checks would run them outside a sandbox. Read the diff before you verify.',
    zh: '对 {files} 的改动尚未经过审查，而检查会在沙箱之外运行它们。请先阅读差异，再验收。',
  },
  'setup-failed': {
    en: 'Set-up failed: {command}.',
    zh: '准备命令失败：{command}。',
  },
  'setup-left-files': {
    en: 'Set-up changed files outside the scope, so no work could pass: {files}. Have git ignore them, or use a command that leaves them alone, such as `npm ci`.',
    zh: '准备命令改动了范围之外的文件，任何成果都将无法通过：{files}。请让 git 忽略它们，或改用不会改动它们的命令，例如 `npm ci`。',
  },
  'command-timed-out': {
    en: '{command} was stopped at its time limit (checkTimeoutSec in config.json).',
    zh: '{command} 超过时限，已被终止（config.json 中的 checkTimeoutSec）。',
  },
  'round-changed-nothing': { en: 'The last round changed nothing.', zh: '最后一轮没有做任何改动。' },
  'check-cannot-run': {
    en: 'A command could not be found or run, so no further round was started. Look at the set-up and the checks.',
    zh: '有命令找不到或无法运行，因此没有开始下一轮。请检查准备命令和检查项。',
  },
  'conflicts-for-a-person': {
    en: "Git cannot mark the conflicts in {files}. The task's own file was kept or, where one side deleted it, the changed one. Check that this is right before you land.",
    zh: 'git 无法标记以下文件中的冲突：{files}。已保留任务自己的版本；若一方删除了文件，则保留被修改的版本。合入前请确认这是否正确。',
  },
  'diff-not-kept': {
    en: 'The latest changes could not be added to its diff. {cause}',
    zh: '最新的改动未能记入差异。{cause}',
  },
  'diff-not-read': { en: 'The diff could not be read. {cause}', zh: '无法读取差异。{cause}' },
  'not-pruned': { en: '{id} was not removed. {cause}', zh: '{id} 未被删除。{cause}' },
  'after-other-repository': {
    en: 'Task {id} belongs to another repository, {checkout}. A task can only follow one of its own.',
    zh: '任务 {id} 属于另一个仓库（{checkout}）。任务只能接在同一仓库的任务之后。',
  },
  'after-other-base': {
    en: 'Task {id} lands on {base}, and so must a task that follows it.',
    cli: 'Leave out --base.',
    zh: '任务 {id} 将合入 {base}，接在它之后的任务也必须如此。',
  },
  'predecessor-failed': {
    en: '{id} has failed, and must be reworked or discarded first.',
    zh: '{id} 已失败，需要先返工或丢弃。',
  },
  'predecessor-interrupted': {
    en: '{id} was interrupted, and must be resumed first.',
    zh: '{id} 被中断了，需要先继续它。',
  },
  'predecessor-gone': {
    en: 'It was to follow {after}, which was discarded or removed. A rework starts it from {base}, without that work.',
    zh: '它原本要接在 {after} 之后，但该任务已被丢弃或删除。返工会让它从 {base} 开始，不包含那部分改动。',
  },
  'predecessor-not-landed': {
    en: '{after}, which this task was built on, did not land on {base}. Only its own changes were merged and checked.',
    zh: '这个任务所基于的 {after} 没有合入 {base}。被合并和检查的只有它自己的改动。',
  },
  'lands-after': {
    en: 'Task {id} builds on {after}, which has to land first.',
    cli: 'See `zcode-executor follow {after}`.',
    zh: '任务 {id} 基于 {after}，需要先合入后者。',
  },
  'project-not-a-folder': {
    en: '{project} is not a folder.',
    cli: 'Give --project the path of a checkout.',
    zh: '{project} 不是文件夹。',
  },
  'not-resumed': { en: '{id} was not resumed. {cause}', zh: '{id} 未能继续。{cause}' },
  'step-follow': { en: 'Waiting for the task that it follows', zh: '等待前置任务' },
  'step-clone': { en: 'Making the worktree', zh: '创建工作树' },
  'step-merge': { en: 'Merging the base in', zh: '并入基准分支' },
  'step-set-up': { en: 'Setting up', zh: '运行准备命令' },
  'step-check': { en: 'Checking in a clean checkout', zh: '在干净的检出中验收' },
  'step-land': { en: 'Landing', zh: '合入' },
  'step-ready': { en: 'Ready to land', zh: '可以合入' },
  'step-failed': { en: 'Failed. {reason}', zh: '失败。{reason}' },
  'step-already-there': { en: '{branch} already had all of the work', zh: '{branch} 已包含全部改动' },
  'step-landed': { en: 'Landed on {branch} as {commit}', zh: '已合入 {branch}，提交 {commit}' },
  'step-discarded': { en: 'Discarded', zh: '已放弃' },
} as const satisfies Catalog;
