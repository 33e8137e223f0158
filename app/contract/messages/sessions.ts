import type { Catalog } from '../message.ts';

export const SESSIONS = {
  beside: { en: '{first} · {second}', zh: '{first} · {second}' },
  'bad-parameters': { en: 'Bad parameters for {method}: {problem}', zh: '{method} 的参数有误：{problem}' },
  'host-busy': {
    en: 'The host is busy with {work}.',
    cli: 'Wait for that or cancel it, or interrupt it with `zcode-executor quit --force`.',
    zh: '后台正在处理 {work}。',
  },
  'host-crashed': {
    en: 'The host stopped before this dispatch had ended.',
    zh: '这项工作还没结束，后台就停止了。',
  },
  'host-quit': {
    en: 'The host was quit before this dispatch had ended.',
    zh: '这项工作还没结束，应用就被退出了。',
  },

  'cwd-not-a-folder': {
    en: '--cwd must be the absolute path of a folder that exists, and {cwd} is not.',
    zh: '--cwd 必须是已存在文件夹的绝对路径，而 {cwd} 不是。',
  },
  'cwd-outside-roots': {
    en: '{cwd} is outside the allowed roots ({roots}). Make the worktree there with `git worktree add`, or add its folder to "allowedRoots" in {config}.',
    zh: '{cwd} 不在允许的目录（{roots}）中。请用 `git worktree add` 在那里创建工作树，或把它加入 {config} 的 "allowedRoots"。',
  },
  'cwd-not-isolated': {
    en: "{cwd} is not a linked git worktree, so the agent's changes are not kept apart from your own.",
    zh: '{cwd} 不是独立的 git 工作树，智能体的改动会和你自己的混在一起。',
  },
  'entry-left-out': {
    en: 'The entry for {id} in sessions.json is damaged, and is left out.',
    zh: 'sessions.json 中 {id} 的条目已损坏，未列出。',
  },
  'session-unreadable': {
    en: 'The files of session {id} cannot be read ({cause}).',
    cli: 'Repair them, or forget the session with `zcode-executor remove {id}`.',
    zh: '无法读取会话 {id} 的文件（{cause}）。',
  },
  'session-unfinished': {
    en: 'Session {id} has an unfinished dispatch.',
    cli: 'Run `zcode-executor cancel {id}` first.',
    zh: '会话 {id} 还有未完成的工作。',
  },
  'task-worktree-gone': {
    en: 'The worktree {cwd} no longer exists. A rework makes it again, with the work as it was last seen.',
    cli: 'Run `zcode-executor rework {id} "<what to change>"`.',
    zh: '工作树 {cwd} 已不存在。返工会重新创建它，并恢复最后一次记录的改动。',
  },
  'worktree-gone': {
    en: 'The worktree {cwd} no longer exists.',
    cli: 'Make it again with `git worktree add`, or forget the session with `zcode-executor remove {id}`.',
    zh: '工作树 {cwd} 已不存在。',
  },

  'message-blank': {
    en: 'The message is blank. Say what the agent is to do.',
    zh: '消息是空的。请写明要智能体做什么。',
  },
  'message-too-long': {
    en: 'The message is over 1 MiB. Put the bulk in a file in the worktree, and point to it.',
    zh: '消息超过了 1 MiB。请把主要内容放进工作树的文件里，再在消息中指明。',
  },
  'task-file-missing': {
    en: 'The task file {path} is not a regular file.',
    cli: 'Give --task the path of one that exists.',
    zh: '任务文件 {path} 不是一个普通文件。',
  },
  'task-file-too-long': {
    en: 'The task file {path} is over {limit} KiB. Move the bulk into files that it points to.',
    zh: '任务文件 {path} 超过了 {limit} KiB。请把主要内容移到它引用的文件里。',
  },
  'task-file-not-utf8': {
    en: 'The task file {path} is not UTF-8 text. Save it as UTF-8.',
    zh: '任务文件 {path} 不是 UTF-8 文本。请另存为 UTF-8。',
  },
  'task-file-unreadable': {
    en: 'The task file {path} cannot be read. Check its permissions.',
    zh: '无法读取任务文件 {path}。请检查它的权限。',
  },
  'session-stale': {
    en: 'Session {id} has an interrupted dispatch.',
    cli: 'Go on with `zcode-executor send {id} {flags}`, or drop it with `zcode-executor cancel {id}`.',
    zh: '会话 {id} 有被中断的工作。请先继续它，或放弃它。',
  },
  'queue-full': {
    en: 'Session {id} already has {limit} dispatches queued. Wait for some to end, or cancel them.',
    zh: '会话 {id} 已有 {limit} 条消息在排队。请等其中一些结束，或取消它们。',
  },
  'worktree-taken': {
    en: 'Session {id} has an unfinished dispatch in {cwd}.',
    cli: 'Wait for it, run `zcode-executor cancel {id}`, or give this task a worktree of its own.',
    zh: '会话 {id} 在 {cwd} 中还有未完成的工作。',
  },

  'steer-no-turn': { en: 'No turn was running to steer.', zh: '没有正在运行的回合可以加入。' },
  'steer-refused': {
    en: 'ZCode did not take the steer ({cause}).',
    zh: 'ZCode 没有接受这条插话（{cause}）。',
  },
  'steer-turn-cancelled': {
    en: 'The turn was cancelled before the steer reached it.',
    cli: 'To run the message by itself, send it without --steer.',
    zh: '插话送达之前，这一轮已被取消。',
  },
  'steer-too-late': {
    en: 'A steer came too late for the turn, and the agent never saw it.',
    zh: '有一条插话来得太晚，智能体没有看到。',
  },
  'turn-ended-first': { en: 'The turn ended first.', zh: '这一轮先结束了。' },

  cancelled: { en: 'The dispatch was cancelled.', zh: '这项工作已取消。' },
  'turn-timed-out': {
    en: 'The turn was stopped after {seconds} s of work. Send again to go on in the same session.',
    zh: '这一轮运行了 {seconds} 秒后被停止。再发一条消息即可在同一会话中继续。',
  },
  'turn-stopped-in-zcode': { en: 'The turn was stopped in ZCode.', zh: '这一轮在 ZCode 中被停止了。' },
  'turn-cut-short': {
    en: 'ZCode ended the turn with {resultType}.',
    zh: 'ZCode 以 {resultType} 结束了这一轮。',
  },
  'turn-not-started': {
    en: 'ZCode accepted the message but could not start a turn. Its log in ~/.zcode/cli/log says why.',
    zh: 'ZCode 收到了消息，但没能开始运行。原因见 ~/.zcode/cli/log 中的日志。',
  },
  'send-refused': { en: 'ZCode refused the message: {cause}', zh: 'ZCode 拒绝了这条消息：{cause}' },
  'conversation-not-opened': {
    en: 'ZCode could not open the session. {cause}.',
    cli: 'Run `zcode-executor doctor`.',
    zh: 'ZCode 无法打开会话：{cause}。',
  },
  'conversation-too-slow': {
    en: 'ZCode did not open the session in time.',
    cli: 'Run `zcode-executor doctor`.',
    zh: 'ZCode 没能及时打开会话。',
  },
  'job-stopped': {
    en: 'A background command was still running when the turn ended, and was stopped.',
    zh: '这一轮结束时还有后台命令在运行，已将其停止。',
  },
  'zcode-ended-after-turn': {
    en: 'ZCode ended just after its turn, which is complete. {cause}',
    zh: '这一轮已经完成，ZCode 随后退出了。{cause}',
  },
  'turn-had-ended': {
    en: 'The turn had ended before the interruption, so no other was paid for.',
    zh: '这一轮在中断之前就已结束，因此没有再花费额度。',
  },
  'files-not-listed': {
    en: 'The changed files could not be listed. {cause}',
    zh: '无法列出改动的文件。{cause}',
  },
  'by-zcode': { en: 'ZCode itself', zh: 'ZCode 自己' },
  'by-late-steer': { en: 'a late steer', zh: '迟到的插话' },
  'extra-turn': { en: 'Started by {source}.', zh: '由{source}发起。' },
  'extra-turn-stopped': { en: 'Started by {source}, and stopped.', zh: '由{source}发起，已停止。' },
  'further-turn-stopped': {
    en: 'A further turn, started by {source}, was stopped at once.',
    zh: '由{source}发起的额外一轮已被立即停止。',
  },
  'paid-turn-stopped': {
    en: 'A further turn, started by {source}, was stopped at once: it would have spent plan quota.',
    zh: '由{source}发起的额外一轮已被立即停止，因为它会消耗套餐额度。',
  },
  'ungated-red-line': {
    en: 'The turn was stopped, because ZCode ran {toolName} without asking and it crossed a red line ({ruleId}): {why}. Check that file, and remove the allow rule in ZCode.',
    zh: '这一轮已被停止：ZCode 未经询问就执行了 {toolName}，并越过了红线（{ruleId}）：{why}。请检查该文件，并在 ZCode 中删除对应的放行规则。',
  },
  'follow-timed-out': {
    en: 'Stopped following after {seconds} s. The dispatch goes on.',
    zh: '已在 {seconds} 秒后停止等待，工作仍在继续。',
  },
  'nothing-to-follow': {
    en: 'Session {id} has no such dispatch to follow.',
    cli: 'Send one with `zcode-executor send {id} …`.',
    zh: '会话 {id} 没有可等待的工作。',
  },

  'agent-has-question': { en: 'The agent has a question.', zh: '智能体有问题要问。' },
  'review-too-late': { en: 'the turn ended before the review did', zh: '审查还没结束，这一轮就结束了' },
  'gate-failed': { en: 'the gate failed: {cause}', zh: '权限闸门出错：{cause}' },
  'edit-in-scope': { en: "an ordinary file in the task's scope", zh: '任务范围内的普通文件' },
  'no-allow-once': {
    en: 'ZCode offers no way to allow this just once',
    zh: 'ZCode 没有提供“仅允许一次”的选项',
  },
  'review-switched-off': { en: 'model review is switched off', zh: '模型审查已关闭' },
  'request-not-reported': {
    en: 'No request has been reported for this answer to go to.',
    cli: '{pending}',
    zh: '还没有报告过可以回答的请求。',
  },
  'request-not-pending': {
    en: 'Request {requestId} is not pending: it was settled elsewhere, or its turn has ended.',
    cli: '{pending}',
    zh: '请求 {requestId} 已不在等待中：它已在别处处理，或所在的回合已结束。',
  },
  'approve-of-question': {
    en: 'This is a question, not a permission request.',
    cli: 'Use `answer`, or `deny` to decline it.',
    zh: '这是一个问题，不是权限请求。',
  },
  'answer-of-permission': {
    en: 'This is a permission request, not a question.',
    cli: 'Use `approve` or `deny`.',
    zh: '这是一个权限请求，不是问题。',
  },
  'approve-impossible': {
    en: 'ZCode offers no way to allow this just once.',
    cli: 'Use `deny`, or `cancel` the turn.',
    zh: 'ZCode 没有提供“仅允许一次”的选项。',
  },
  'answers-miscounted': {
    en: 'There are {questions} question(s) and {answers} answer(s). Give one answer for each, in order.',
    zh: '有 {questions} 个问题，却给了 {answers} 个回答。请按顺序逐一回答。',
  },
  'answer-unfit': {
    en: 'Question {position} {problem}.',
    cli: 'Pick from {options}, or answer freely with --text {position}=….',
    zh: '第 {position} 个问题{problem}。',
  },
  'answer-no-option': { en: 'has no option {word}', zh: '没有 {word} 这个选项' },
  'answer-missing': { en: 'has no answer', zh: '还没有回答' },
  'answer-single': { en: 'takes only one answer', zh: '只能有一个回答' },
} as const satisfies Catalog;
