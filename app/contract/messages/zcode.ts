import type { Catalog } from '../message.ts';

export const ZCODE = {
  'zcode-not-at-bin': {
    en: "ZCode was not found at {path}, where ZCODE_BIN points. Set ZCODE_BIN to the ZCode App's folder or its {script}, or unset it.",
    zh: '在 ZCODE_BIN 指向的 {path} 没有找到 ZCode。请把 ZCODE_BIN 设为 ZCode 应用所在的文件夹或其中的 {script}，或者取消这个变量。',
  },
  'zcode-not-found': {
    en: 'ZCode was not found (looked for {places}). Install the ZCode App from https://zcode.z.ai, or set ZCODE_BIN to the folder it is in.',
    zh: '没有找到 ZCode（已查找 {places}）。请从 https://zcode.z.ai 安装 ZCode 应用，或把 ZCODE_BIN 设为它所在的文件夹。',
  },
  'zcode-places': { en: '{first} and {second}', zh: '{first} 和 {second}' },
  'zcode-table-not-at': {
    en: 'There is no file at {path}, where ZCODE_BUILTIN_PROVIDER_CONFIG_FILE points. Correct the variable, or unset it.',
    zh: 'ZCODE_BUILTIN_PROVIDER_CONFIG_FILE 指向的 {path} 不存在。请改正或取消这个变量。',
  },
  'zcode-too-old': {
    en: '{app} is too old: it has no {path}. Update the ZCode App to {version} or later.',
    zh: '{app} 版本过旧：缺少 {path}。请把 ZCode 应用更新到 {version} 或更高版本。',
  },
  'zcode-account-unacknowledged': {
    en: 'ZCode did not acknowledge the account settings for {provider}, so nothing was sent. Update zcode-executor, or send on plan quota.',
    zh: 'ZCode 没有确认 {provider} 的账号设置，因此什么都没有发送。请更新 zcode-executor，或改用套餐额度发送。',
  },
  'proxy-not-a-url': {
    en: 'The proxy in {source} is not a URL. Write it as http://host:port, with any special characters of a password percent-encoded.',
    zh: '{source} 中的代理不是有效的 URL。请写成 http://主机:端口，密码中的特殊字符需要百分号编码。',
  },
  'proxy-not-http': {
    en: 'The proxy in {source} is not an HTTP proxy, so only ZCode can use it. For off-peak and Jev, set ZCODE_HTTP_PROXY to an http:// address.',
    zh: '{source} 中的代理不是 HTTP 代理，只有 ZCode 能使用。要使用闲时任务和 Jev，请把 ZCODE_HTTP_PROXY 设为 http:// 地址。',
  },
  'proxy-ca-unreadable': {
    en: "The certificate file {path} cannot be read ({errno}). Correct ZCODE_AGENT_CA_CERT, or the path in ZCode's proxy settings.",
    zh: '无法读取证书文件 {path}（{errno}）。请改正 ZCODE_AGENT_CA_CERT，或 ZCode 代理设置中的路径。',
  },
  'zcode-unrunnable': { en: 'ZCode could not be run: {cause}', zh: '无法运行 ZCode：{cause}' },
  'zcode-killed': { en: 'ZCode was killed by {signal}', zh: 'ZCode 被 {signal} 终止' },
  'zcode-exited': { en: 'ZCode exited with code {code}', zh: 'ZCode 已退出，退出码为 {code}' },
  'zcode-last-words': { en: '{ending} and said: {said}', zh: '{ending}，最后的输出是：{said}' },
  'zcode-silent': { en: 'It gave no answer in {seconds} s', zh: '它在 {seconds} 秒内没有回应' },
  'zcode-not-started': {
    en: "ZCode's app-server did not start. {cause}. Check that the ZCode App opens, update or reinstall it if not.",
    zh: 'ZCode 的 app-server 没有启动。{cause}。请确认 ZCode 应用能正常打开，否则请更新或重新安装。',
    cli: 'Then run `zcode-executor doctor`.',
  },
  'zcode-line-too-long': { en: "In ZCode's output, {cause}", zh: 'ZCode 的输出中有一行过长（{cause}）' },
} as const satisfies Catalog;
