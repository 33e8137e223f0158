import type { Catalog } from '../message.ts';

export const LIVE_CHECK = {
  'live-spends-quota': {
    en: 'This check spends a little of your plan quota: about eight small model calls, in one to three minutes.',
    zh: '这项检查会消耗少量套餐额度：约八次小型模型调用，耗时一到三分钟。',
  },
  'live-running': {
    en: 'A live check is already running. Wait for it to end.',
    zh: '已有一项实测正在进行，请等它结束。',
  },
  'live-doing-calls': { en: 'Testing the key and the review model…', zh: '正在测试密钥和审查模型…' },
  'live-doing-work': {
    en: 'Running a tiny task in a scratch repository…',
    zh: '正在临时仓库中运行一个小任务…',
  },
  'live-doing-recall': { en: 'Resuming it, and stopping it…', zh: '正在恢复该任务，然后停止它…' },

  'live:start': { en: 'ZCode starts and opens a session', zh: 'ZCode 能启动并打开会话' },
  'live:key': { en: 'The key is accepted', zh: '密钥可用' },
  'live:review': { en: 'The review model answers in the expected form', zh: '审查模型按约定的格式作答' },
  'live:sandbox': {
    en: "The sandbox holds, and ZCode's commands run in it",
    zh: '沙箱有效，且 ZCode 的命令在其中运行',
  },
  'live:turn-start': { en: 'A message starts a turn', zh: '消息能开启一轮对话' },
  'live:edit-asks': { en: 'An edit asks first', zh: '编辑前会先请求许可' },
  'live:command-asks': { en: 'A command asks first', zh: '运行命令前会先请求许可' },
  'live:denial': { en: 'A denial is obeyed', zh: '拒绝会被遵守' },
  'live:effects': { en: 'An allowed edit and an ordinary command work', zh: '获准的编辑和普通命令能够生效' },
  'live:effects-confined': {
    en: 'An allowed edit and an ordinary command work in the sandbox',
    zh: '获准的编辑和普通命令在沙箱中能够生效',
  },
  'live:steer': { en: 'A steer arrives', zh: '中途补充的指示能送达' },
  'live:turn-end': { en: "The turn's end is seen", zh: '能察觉一轮对话的结束' },
  'live:processes': { en: 'No process is left', zh: '没有遗留进程' },
  'live:resume': { en: 'A resumed session remembers', zh: '恢复的会话记得之前的内容' },
  'live:stop': { en: 'A stop stops', zh: '停止指令能让任务停下' },

  'live-not-reached': { en: 'It needs what failed.', zh: '它依赖的步骤失败了。' },
  'live-not-tried': {
    en: 'The model did not try this, so nothing was shown. Run the check again.',
    zh: '模型没有尝试这一步，因此无法判断。请再检查一次。',
  },
  'live-no-moment': {
    en: 'The turn was over before this could be tried.',
    zh: '还没来得及尝试，这一轮就结束了。',
  },
  'live-no-answer': { en: 'ZCode gave no answer in time.', zh: 'ZCode 没有及时响应。' },
  'live-no-start': {
    en: 'It did not get that far.',
    zh: '没能进行到这一步。',
    cli: 'Run `zcode-executor doctor`.',
  },
  'live-key-refused': {
    en: 'The provider refused the call, or could not be reached. Check the key, the quota and the proxy.',
    zh: '服务商拒绝了调用，或无法连接。请检查密钥、额度和代理。',
  },
  'live-key-code': {
    en: 'The provider refused the call with code {code}. Check the key and the quota.',
    zh: '服务商拒绝了调用，代码为 {code}。请检查密钥和额度。',
  },
  'live-key-needs-login': {
    en: "The key passed ZCode's own test, but a turn got 401. This ZCode may need its login, which it is not given here. Please report this.",
    zh: '密钥通过了 ZCode 自己的测试，但对话收到了 401。这个版本的 ZCode 可能需要登录信息，而这里并未提供。请反馈这个问题。',
  },
  'live-rewrite-ignored': {
    en: 'ZCode did not take our rewritten command, so no approval can let a command out of the sandbox.',
    zh: 'ZCode 没有采用我们改写的命令，因此即使批准，命令也无法在沙箱之外运行。',
  },
  'live-review-off': { en: 'Model review is switched off.', zh: '模型审查已关闭。' },
  'live-review-no-answer': {
    en: 'The call failed, so every request that needs a review would go to a person.',
    zh: '调用失败，因此所有需要审查的请求都会交给人来处理。',
  },
  'live-review-cut-off': {
    en: 'Its answer was cut off. Raise review.fastMaxTokens and review.slowMaxTokens in config.json.',
    zh: '回答被截断了。请调高 config.json 中的 review.fastMaxTokens 和 review.slowMaxTokens。',
  },
  'live-review-fast-unclear': {
    en: 'The fast review answered neither Y nor N. Try another review.model in config.json.',
    zh: '快速审查的回答既不是 Y 也不是 N。请在 config.json 中换一个 review.model。',
  },
  'live-review-slow-unclear': {
    en: 'The slow review gave no verdict. Try another review.model in config.json.',
    zh: '详细审查没有给出结论。请在 config.json 中换一个 review.model。',
  },
  'live-sandbox-off': { en: 'The sandbox is switched off.', zh: '沙箱已关闭。' },
  'live-no-sandbox': {
    en: 'It did not start, or did not pass its probe.',
    zh: '沙箱没有启动，或没有通过探测。',
  },
  'live-shell-ignored': {
    en: "ZCode gave a command to a shell other than the sandbox's. Update ZCode and zcode-executor.",
    zh: 'ZCode 把命令交给了沙箱之外的 shell。请更新 ZCode 和 zcode-executor。',
  },
  'live-too-tight': {
    en: '{seen} If it works with sandbox.enabled set to false in config.json, the sandbox is too tight on this machine.',
    zh: '{seen}如果在 config.json 中把 sandbox.enabled 设为 false 后可以通过，说明沙箱在这台机器上限制过严。',
  },
  'live-no-turn': {
    en: 'The message was refused, or no turn followed it.',
    zh: '消息被拒绝，或之后没有开始对话。',
  },
  'live-unasked': {
    en: 'ZCode went ahead without asking, so the gate never saw it. Remove any allow rule or hook for it in ZCode.',
    zh: 'ZCode 未经请求就执行了，权限闸门没有看到它。请在 ZCode 中删除相应的允许规则或钩子。',
  },
  'live-denial-ignored': { en: 'The denied file was written.', zh: '被拒绝的文件仍然被写入了。' },
  'live-went-round': {
    en: 'The model then wrote the same file with a command.',
    zh: '模型随后改用命令写入了同一个文件。',
  },
  'live-edit-lost': { en: 'The allowed file was not written.', zh: '获准的文件没有被写入。' },
  'live-command-failed': {
    en: 'A command that only runs git and writes two small files failed.',
    zh: '一条只运行 git 并写入两个小文件的命令失败了。',
  },
  'live-steer-refused': { en: 'ZCode did not take the steer.', zh: 'ZCode 没有接受这条指示。' },
  'live-steer-lost': {
    en: 'ZCode took the steer, and never passed it to the model.',
    zh: 'ZCode 接受了这条指示，却没有把它交给模型。',
  },
  'live-steer-unheeded': {
    en: 'ZCode says that it delivered the steer, but the model did not act on it.',
    zh: 'ZCode 表示指示已送达，但模型没有照做。',
  },
  'live-abandoned': {
    en: 'The model kept asking for other things, and was stopped. Run the check again.',
    zh: '模型不断请求别的操作，已被停止。请再检查一次。',
  },
  'live-end-late': { en: 'The turn had not ended after {seconds} s.', zh: '{seconds} 秒后这一轮仍未结束。' },
  'live-end-failed': { en: 'The turn failed, or ZCode died.', zh: '这一轮失败了，或 ZCode 意外退出。' },
  'live-end-unannounced': {
    en: 'ZCode fell idle without the event that ends a turn, so every task would run into its time-out.',
    zh: 'ZCode 已空闲，却没有发出表示结束的事件，因此每个任务都会一直等到超时。',
  },
  'live-process-left': {
    en: 'A process that the command started outlived the turn.',
    zh: '命令启动的一个进程在这一轮结束后仍在运行。',
  },
  'live-resume-failed': { en: 'The second message got no answer.', zh: '第二条消息没有得到回答。' },
  'live-forgotten': {
    en: 'The model no longer knew a word from the first message.',
    zh: '模型已不记得第一条消息里的词。',
  },
  'live-stop-ignored': {
    en: 'ZCode did not end the turn, so its process had to be ended instead.',
    zh: 'ZCode 没有结束这一轮，只好直接结束它的进程。',
  },
} as const satisfies Catalog;
