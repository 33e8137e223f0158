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
  'sandbox-allow-with': {
    en: '{refused} To allow it, add this to config.json: {line}',
    zh: '{refused}如需允许，请在 config.json 中加入：{line}',
  },
} as const satisfies Catalog;
