import { currentLanguage, t } from './translate.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

export function formatDuration(ms: number): string {
  const total = Math.max(0, Math.floor(ms / 1000));
  const [hours, minutes, seconds] = [Math.floor(total / 3600), Math.floor(total / 60) % 60, total % 60];
  if (hours > 0) return t('time.hours', { hours, minutes });
  return minutes > 0 ? t('time.minutes', { minutes, seconds }) : t('time.seconds', { seconds });
}

export function formatAgo(at: string, now: number): string {
  const age = now - Date.parse(at);
  if (!(age >= MINUTE)) return t('time.justNow');
  const format = new Intl.RelativeTimeFormat(currentLanguage(), { numeric: 'auto', style: 'narrow' });
  if (age < HOUR) return format.format(-Math.floor(age / MINUTE), 'minute');
  // "Yesterday" is a day of the calendar, and one may have 23 or 25 hours.
  const days = Math.round((new Date(now).setHours(0, 0, 0, 0) - new Date(at).setHours(0, 0, 0, 0)) / DAY);
  return age < DAY || days === 0
    ? format.format(-Math.floor(age / HOUR), 'hour')
    : format.format(-days, 'day');
}

/** The time of day, with the date unless that is today. */
export function formatMoment(at: string): string {
  const date = new Date(at);
  const day =
    date.toDateString() === new Date().toDateString() ? {} : ({ month: 'short', day: 'numeric' } as const);
  return date.toLocaleString(currentLanguage(), { ...day, hour: 'numeric', minute: '2-digit' });
}

export function formatTokens(count: number | null): string | null {
  return count
    ? t('run.tokens', { amount: count.toLocaleString(currentLanguage(), { notation: 'compact' }) })
    : null;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  const amount = (bytes / 1000 ** power).toLocaleString(currentLanguage(), { maximumFractionDigits: 1 });
  return `${amount} ${['B', 'kB', 'MB', 'GB'][power]}`;
}

/** Joins the facts that are known into one quiet line. */
export function factLine(...facts: (string | null | undefined | false)[]): string {
  return facts.filter(Boolean).join(' · ');
}
