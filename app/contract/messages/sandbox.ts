import type { Catalog } from '../message.ts';

export const SANDBOX = {
  'no-sandbox': {
    en: 'The agent cannot be confined here. {cause} To go without a sandbox, and have every command reviewed instead, put {line} in config.json.',
    zh: '无法在这里把智能体限制在沙箱中。{cause}如果不用沙箱、改为逐条审查命令，请在 config.json 中写入 {line}。',
  },
  'sandbox-unsupported': {
    en: 'The sandbox needs macOS or Linux; on Windows, use WSL 2.',
    zh: '沙箱需要 macOS 或 Linux；在 Windows 上请使用 WSL 2。',
  },
  'sandbox-program-missing': {
    en: '{name} was not found on PATH. Install it: `{install}`.',
    zh: '在 PATH 中找不到 {name}。请安装：`{install}`。',
  },
  'sandbox-no-namespaces': {
    en: 'bubblewrap could not start ({said}). It needs unprivileged user namespaces: on Ubuntu 24.04 and later give {program} an AppArmor profile, as docs/sandbox.md shows, and in a container allow them when it is started.',
    zh: 'bubblewrap 无法启动（{said}）。它需要非特权用户命名空间：在 Ubuntu 24.04 及更高版本上，请按 docs/sandbox.md 为 {program} 添加 AppArmor 配置；在容器中，请在启动容器时允许使用。',
  },
  'sandbox-nested': {
    en: '{program} could not start ({said}). macOS allows no sandbox inside another: quit zcode-executor, and start it from the Finder or an ordinary terminal.',
    zh: '{program} 无法启动（{said}）。macOS 不允许沙箱嵌套：请退出 zcode-executor，再从访达或普通终端启动。',
  },
  'sandbox-probe-read': {
    en: 'In a trial, the sandbox let a hidden file be read. Check that sandbox.read and sandbox.write do not name the data folder.',
    zh: '试运行时，沙箱放行了对隐藏文件的读取。请确认 sandbox.read 和 sandbox.write 没有包含数据文件夹。',
  },
  'sandbox-probe-write': {
    en: 'In a trial, the sandbox let a file outside the worktree be written. Check that sandbox.write does not name the data folder.',
    zh: '试运行时，沙箱放行了对工作树之外文件的写入。请确认 sandbox.write 没有包含数据文件夹。',
  },
  'sandbox-probe-port': {
    en: 'In a trial, the sandbox let a local port be reached.',
    zh: '试运行时，沙箱放行了对本机端口的连接。',
  },
  'sandbox-probe-socket': {
    en: 'In a trial, the sandbox let a local socket be reached.',
    zh: '试运行时，沙箱放行了对本机套接字的连接。',
  },
  'sandbox-probe-worktree': {
    en: 'In a trial, the worktree or the temp folder could not be written from inside the sandbox. Check that you own the worktree, and that the disk has room.',
    zh: '试运行时，沙箱内无法写入工作树或临时文件夹。请确认工作树归你所有，且磁盘还有空间。',
  },
  'sandbox-probe-broken': {
    en: 'A trial command did not run in the sandbox ({said}). Check that programs can be run from the temp folder, or set TMPDIR to one where they can.',
    zh: '试运行的命令没能在沙箱中执行（{said}）。请确认临时文件夹中的程序可以运行，或把 TMPDIR 指向可以运行程序的文件夹。',
  },
  'sandbox-refused-read': { en: 'The sandbox hides {what}.', zh: '沙箱隐藏了 {what}。' },
  'sandbox-refused-write': {
    en: 'The sandbox refused a write to {what}.',
    zh: '沙箱拒绝了对 {what} 的写入。',
  },
  'sandbox-refused-socket': { en: 'The sandbox hides the socket {what}.', zh: '沙箱隐藏了套接字 {what}。' },
  'sandbox-refused-host': {
    en: 'The sandbox refused a connection to {what}.',
    zh: '沙箱拒绝了到 {what} 的连接。',
  },
  'sandbox-refused-port': {
    en: 'A server of yours on {what} cannot be reached from the sandbox.',
    zh: '沙箱内无法连接你在 {what} 上的服务。',
  },
  'sandbox-refused-listen': {
    en: 'The sandbox refused to let a server listen on {what}.',
    zh: '沙箱不允许服务在 {what} 上监听。',
  },
  'sandbox-refused-repository': {
    en: 'The sandbox refused a change to the repository that this checkout belongs to.',
    zh: '沙箱拒绝了对此检出所属仓库的改动。',
  },
  'command-confined': { en: 'it runs in the sandbox', zh: '该命令在沙箱中运行' },
  'command-leaves-sandbox': {
    en: 'the agent asks to run this command outside the sandbox',
    zh: '智能体请求在沙箱之外运行这条命令',
  },
  'sandbox-other-host': {
    en: 'a command wants to connect to {address}, which is neither a package registry nor in sandbox.hosts',
    zh: '有命令想连接 {address}，它既不是软件包仓库，也不在 sandbox.hosts 中',
  },
  'sandbox-opens-command': {
    en: 'Approving runs this one command outside the sandbox, with all of your access. It may run files that the agent wrote and nobody has reviewed.',
    zh: '批准后，仅这一条命令会在沙箱之外、以你的全部权限运行。它可能执行智能体写入且未经审查的文件。',
  },
  'sandbox-opens-edit': {
    en: 'Approving makes this one change outside the sandbox, to {path}.',
    zh: '批准后，仅这一处改动会在沙箱之外写入 {path}。',
  },
  'sandbox-opens-host': {
    en: "Approving lets the agent's commands reach {address} until this turn ends. They can send it anything in the worktree.",
    zh: '批准后，在本回合结束前，智能体的命令都可以连接 {address}，并可能把工作树中的任何内容发送给它。',
  },
  'sandbox-edit-failed': {
    en: 'The approved change to {path} could not be made: {cause}.',
    zh: '已批准的对 {path} 的改动未能完成：{cause}。',
  },
  'sandbox-approval-unused': {
    en: 'A command that was approved to leave the sandbox ran inside it, because this ZCode did not take our rewritten command. Run it yourself if it failed.',
    zh: '一条已获准在沙箱之外运行的命令仍在沙箱内运行了，因为此版本的 ZCode 没有采用我们改写的命令。如果它失败了，请自行运行。',
  },
  'sandbox-bypassed': {
    en: "ZCode gave a command to a shell other than the sandbox's, so the turn was stopped. Send again, and if it happens again, update ZCode or set sandbox.enabled to false in config.json.",
    zh: 'ZCode 把一条命令交给了沙箱之外的 shell，因此本回合已停止。请重新发送；如果再次出现，请更新 ZCode，或在 config.json 中把 sandbox.enabled 设为 false。',
  },
  'sandbox-new-conversation': {
    en: 'Before 3.18, ZCode keeps the shell that a conversation began with, and this one began outside the sandbox. The session goes on in a new conversation: the files are as they were, but the agent does not remember earlier messages.',
    zh: '3.18 之前的 ZCode 会沿用对话开始时的 shell，而此对话是在沙箱之外开始的。会话将在新的对话中继续：文件保持不变，但智能体不记得之前的消息。',
  },
  'sandbox-allow-with': {
    en: '{refused} To allow it, add this to config.json: {line}',
    zh: '{refused}如需允许，请在 config.json 中加入：{line}',
  },
} as const satisfies Catalog;
