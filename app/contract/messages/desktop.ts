import type { Catalog } from '../message.ts';

export const DESKTOP = {
  'nothing-to-reveal': { en: '{cwd} no longer exists.', zh: '{cwd} 已不存在。' },
  'steer-not-sent': { en: '{why} Nothing was sent.', zh: '{why}插话未发送。' },
  'verdict-was-pass': { en: 'passed', zh: '通过' },
  'verdict-was-fail': { en: 'failed', zh: '未通过' },
  'install-failed': { en: 'It could not be changed: {cause}', zh: '未能完成更改：{cause}' },
  'other-host-silent': {
    en: 'Another host holds {dataDir} and does not answer. End the process named in its host.json, then open the app again.',
    zh: '另一个宿主进程占用着 {dataDir}，且没有响应。请结束其 host.json 中记录的进程，再重新打开应用。',
  },
} as const satisfies Catalog;
