import type { Catalog } from '../message.ts';

export const GENERAL = {
  both: { en: '{first} {second}', zh: '{first} {second}' },
  'disk-full': {
    en: '{cause}. The disk is full. Free some space and try again.',
    zh: '磁盘已满，请释放一些空间后重试。（{cause}）',
  },
  'disk-quota-spent': {
    en: '{cause}. The disk quota is used up. Free some space and try again.',
    zh: '磁盘配额已用完，请释放一些空间后重试。（{cause}）',
  },
  'folder-read-only': {
    en: '{cause}. The folder is read-only. Make it writable, or set ZCODE_EXECUTOR_HOME to one that is.',
    zh: '该文件夹是只读的。请将其设为可写，或把 ZCODE_EXECUTOR_HOME 指向可写的文件夹。（{cause}）',
  },
  'folder-denied': {
    en: '{cause}. Permission was denied. Make it writable, or set ZCODE_EXECUTOR_HOME to a folder that is.',
    zh: '没有权限。请将其设为可写，或把 ZCODE_EXECUTOR_HOME 指向可写的文件夹。（{cause}）',
  },
} as const satisfies Catalog;
