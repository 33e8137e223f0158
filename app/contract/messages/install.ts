import type { Catalog } from '../message.ts';

export const INSTALL = {
  'install-from-passing-place': {
    en: 'macOS is running the app from a temporary place, where no link could find it again. Move it to Applications, and open it from there.',
    zh: 'macOS 正从临时位置运行本应用，链接以后将找不到它。请把它移到“应用程序”文件夹，再从那里打开。',
  },
  'install-incomplete': {
    en: '{path} is missing. Install zcode-executor again',
    zh: '缺少 {path}。请重新安装 zcode-executor',
  },
} as const satisfies Catalog;
