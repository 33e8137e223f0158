import { createInstance } from 'i18next';
import type { Language, Settings } from '../../contract/desktop.ts';
import type { Message } from '../../contract/message.ts';
import { inLanguage } from '../../contract/say.ts';

const en = {
  'tray.idle': 'Nothing is running',
  'tray.working_one': '{{count}} session is working',
  'tray.working_other': '{{count}} sessions are working',
  'tray.waiting_one': '{{count}} task is waiting its turn',
  'tray.waiting_other': '{{count}} tasks are waiting their turn',
  'tray.ready_one': '{{count}} task is ready to land',
  'tray.ready_other': '{{count}} tasks are ready to land',
  'tray.needsYou_one': '{{count}} request needs you',
  'tray.needsYou_other': '{{count}} requests need you',
  'menu.open': 'Open',
  'menu.close': 'Close Panel',
  'menu.quit': 'Quit',
  'notice.permission': 'Allow {{tool}}?',
  'notice.question': 'ZCode has a question',
  'notice.network': 'Allow a connection?',
  'notice.ready': 'Ready to land',
  'notice.done': 'Task finished',
  'notice.failed': 'Task failed',
  'notice.timeout': 'Task timed out',
  'notice.interrupted': 'Task interrupted',
  'notice.offPeak': 'Off-peak task started',
  'notice.offPeakDetail': 'Keep this computer awake until it ends.',
  'notice.files_one': '{{count}} file changed',
  'notice.files_other': '{{count}} files changed',
  'notice.uncleared_one': '{{count}} edited file has not passed review',
  'notice.uncleared_other': '{{count}} edited files have not passed review',
  'notice.test': 'Notifications are working',
  'notice.testDetail': 'You will see one like this when ZCode needs you.',
  'quit.question': 'Quit while ZCode is working?',
  'quit.detail':
    'Unfinished tasks will be interrupted. Their changes stay in the worktree, and you can resume them later.',
  'quit.confirm': '&Quit',
  'quit.cancel': '&Keep Working',
  'start.failed': 'zcode-executor could not start',
  'start.busy': 'zcode-executor is busy in the background',
  'start.busyDetail':
    'A task is running without the app. Open the app again when it has ended, or stop it with “zcode-executor quit --force”.',
};

// Chinese has one plural form.
const zh: Record<Exclude<keyof typeof en, `${string}_one`>, string> = {
  'tray.idle': '没有正在运行的任务',
  'tray.working_other': '{{count}} 个会话正在运行',
  'tray.waiting_other': '{{count}} 个任务在排队',
  'tray.ready_other': '{{count}} 个任务可以合入',
  'tray.needsYou_other': '{{count}} 个请求等你处理',
  'menu.open': '打开',
  'menu.close': '关闭面板',
  'menu.quit': '退出',
  'notice.permission': '允许 {{tool}} 吗？',
  'notice.question': 'ZCode 有问题要问你',
  'notice.network': '允许访问网络吗？',
  'notice.ready': '可以合入',
  'notice.done': '任务已完成',
  'notice.failed': '任务失败',
  'notice.timeout': '任务超时',
  'notice.interrupted': '任务已中断',
  'notice.offPeak': '闲时任务已开始',
  'notice.offPeakDetail': '任务结束前，请不要让电脑休眠。',
  'notice.files_other': '改动了 {{count}} 个文件',
  'notice.uncleared_other': '{{count}} 个文件的改动未通过审查',
  'notice.test': '通知可以正常显示',
  'notice.testDetail': 'ZCode 需要你处理时，会收到这样的通知。',
  'quit.question': 'ZCode 仍在运行，要退出吗？',
  'quit.detail': '未完成的任务会被中断。已有的改动保留在工作树中，之后可以继续。',
  'quit.confirm': '退出(&Q)',
  'quit.cancel': '继续运行(&K)',
  'start.failed': 'zcode-executor 无法启动',
  'start.busy': 'zcode-executor 正在后台运行任务',
  'start.busyDetail': '请等任务结束后再打开应用，或用“zcode-executor quit --force”停止任务。',
};

type WithoutPlural<Key> = Key extends `${infer Stem}_${'one' | 'other'}` ? Stem : Key;

/** Words one of the app's own texts, or a message of the host's. */
export type Translate = (
  key: WithoutPlural<keyof typeof en> | Message,
  values?: { count?: number; tool?: string },
) => string;

/** The first of the system's languages that the app speaks. */
export function resolveLanguage(setting: Settings['language'], preferred: string[]): Language {
  if (setting !== 'system') return setting;
  return preferred.find((tag) => /^(en|zh)([-_]|$)/i.test(tag))?.match(/^zh/i) ? 'zh-CN' : 'en';
}

export function translator(language: Language): Translate {
  const i18n = createInstance();
  void i18n.init({
    lng: language,
    resources: { en: { translation: en }, 'zh-CN': { translation: zh } },
    initAsync: false,
    keySeparator: false,
    // Nothing here is HTML.
    interpolation: { escapeValue: false },
  });
  return (key, values = {}) => (typeof key === 'string' ? i18n.t(key, values) : inLanguage(key, language));
}
