import type { Catalog } from '../message.ts';

export const DOCTOR = {
  'doctor-tool-barred': {
    en: '{tool} in extraTools is ignored: it would get around the gate.',
    zh: '已忽略 extraTools 中的 {tool}：它会绕过权限闸门。',
  },
  'doctor-no-answer': { en: 'no answer in {seconds} s', zh: '{seconds} 秒内没有回应' },
  'doctor-no-session': {
    en: "ZCode started, but did not open a session: {cause}. Update the ZCode App and zcode-executor. ZCode's log is in ~/.zcode/cli/log.",
    zh: 'ZCode 已启动，但没能打开会话：{cause}。请更新 ZCode 应用和 zcode-executor。ZCode 的日志在 ~/.zcode/cli/log。',
  },
  'doctor-model-not-offered': {
    en: 'ZCode does not offer {model}, which {provider} lists.',
    zh: '{provider} 列出了 {model}，但 ZCode 不提供这个模型。',
  },
  'bypass-rule': {
    en: '{rule} is pre-approved in {path} (permission.allowedTools).',
    zh: '{rule} 已在 {path}（permission.allowedTools）中被预先批准。',
  },
  'bypass-hook': {
    en: 'A {event} hook in {path} can approve {tools}.',
    zh: '{path} 中的 {event} 钩子可以批准 {tools}。',
  },
  'bypass-plugin-hook': {
    en: 'A {event} hook of the plugin {plugin} can approve {tools}.',
    zh: '插件 {plugin} 的 {event} 钩子可以批准 {tools}。',
  },
  'bypass-any-tool': { en: 'any tool', zh: '任何工具' },
  'bypass-unknown': {
    en: '{cause} It may hold allow rules or hooks.',
    zh: '{cause}其中可能有放行规则或钩子。',
  },
  'doctor-proxy-silent': {
    en: 'The proxy {url} does not answer ({cause}). Start it, or correct {source}.',
    zh: '代理 {url} 没有响应（{cause}）。请启动它，或改正 {source}。',
  },
} as const satisfies Catalog;
