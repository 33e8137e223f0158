import { createInstance } from 'i18next';
import type { Language } from '../../contract/desktop.ts';
import type { Message } from '../../contract/message.ts';
import { inLanguage } from '../../contract/say.ts';
import { en, zh } from './words/all.ts';

type WithoutPlural<Key> = Key extends `${infer Base}_${'one' | 'other'}` ? Base : Key;
export type MessageKey = WithoutPlural<keyof typeof en>;

const i18n = createInstance();
void i18n.init({
  lng: 'en',
  fallbackLng: 'en',
  initAsync: false,
  keySeparator: false,
  resources: { en: { translation: en }, 'zh-CN': { translation: zh } },
  // React escapes what it draws.
  interpolation: { escapeValue: false },
});

export function setLanguage(language: Language): void {
  void i18n.changeLanguage(language);
}

export function currentLanguage(): Language {
  return i18n.language === 'zh-CN' ? 'zh-CN' : 'en';
}

export function t(key: MessageKey, values: Record<string, string | number> = {}): string {
  return i18n.t(key, values);
}

/** What the host said, in the panel's language. Plain text is in it already. */
export function word(message: Message | string | null | undefined): string {
  return typeof message === 'object' && message ? inLanguage(message, currentLanguage()) : (message ?? '');
}

/** Translates a word from the host, such as an outcome. One that this release does not know is shown as it is. */
export function tWord(group: 'outcome' | 'stage' | 'note', word: string): string {
  const key = `${group}.${word}`;
  return Object.hasOwn(en, key) ? i18n.t(key) : word;
}
