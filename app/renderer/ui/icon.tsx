import type { ReactNode } from 'react';

const RING = 'M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5Z';

/** Strokes on a 16-pixel grid. */
const PATHS = {
  back: 'M10 3 5 8l5 5',
  chevron: 'M6.5 4.5 10 8l-3.5 3.5',
  list: 'M5.5 4h8M5.5 8h8M5.5 12h8M2.5 4v.01M2.5 8v.01M2.5 12v.01',
  fold: 'M5 3l3 3 3-3M5 13l3-3 3 3',
  unfold: 'M5 6l3-3 3 3M5 10l3 3 3-3',
  window: 'M9.5 2.75h3.75V6.5M13 3 8.5 7.5M6.5 3.25H3.75a1 1 0 0 0-1 1v8a1 1 0 0 0 1 1h8a1 1 0 0 0 1-1V9.5',
  merge:
    'M4.5 5.25v8.5M4.5 5.25a1.5 1.5 0 1 0 0-3a1.5 1.5 0 0 0 0 3ZM4.5 5.5c0 2.5 2.5 4 5.75 4a1.5 1.5 0 1 0 3 0a1.5 1.5 0 0 0-3 0',
  globe: `${RING}M1.75 8h12.5M8 1.75c-3.2 3.4-3.2 9.1 0 12.5c3.2-3.4 3.2-9.1 0-12.5`,
  down: 'M8 3.5v9M4.5 9 8 12.5 11.5 9',
  send: 'M8 12.5v-9M4.5 7 8 3.5 11.5 7',
  close: 'M4.5 4.5l7 7M11.5 4.5l-7 7',
  check: 'M3.5 8.5l3 3 6-7',
  passed: `${RING}M5.4 8.2l1.8 1.8 3.4-3.8`,
  failed: `${RING}M6 6l4 4M10 6l-4 4`,
  stopped: `${RING}M5.5 8h5`,
  clock: `${RING}M8 4.75V8l2.25 1.5`,
  question: `${RING}M6.3 6.4a1.75 1.75 0 1 1 2.6 1.5c-.6.35-.9.65-.9 1.2M8 11.3v.01`,
  paused: `${RING}M6.5 6v4M9.5 6v4`,
  ring: RING,
  spinner: 'M8 1.75A6.25 6.25 0 1 1 1.75 8',
  warning: 'M8 2.25 14.25 13.25H1.75ZM8 6.5v3M8 11.4v.01',
  terminal: 'M3 4.5 6.5 8 3 11.5M8.5 12H13',
  pencil:
    'M2.75 13.25l.6-3 7.4-7.4a1.2 1.2 0 0 1 1.7 0l.7.7a1.2 1.2 0 0 1 0 1.7l-7.4 7.4ZM9.5 4.25l2.25 2.25',
  tool: 'M8 1.75l5.5 3.1v6.3L8 14.25l-5.5-3.1v-6.3ZM2.75 5 8 8l5.25-3M8 8v6',
  shield: 'M8 1.75 13 3.5v4.25c0 3.1-2 5.3-5 6.5-3-1.2-5-3.4-5-6.5V3.5Z',
  moon: 'M13.5 9.6A5.9 5.9 0 0 1 6.4 2.5a5.9 5.9 0 1 0 7.1 7.1Z',
  folder: 'M1.75 4.25a1 1 0 0 1 1-1H6l1.5 1.75h5.75a1 1 0 0 1 1 1v5.75a1 1 0 0 1-1 1H2.75a1 1 0 0 1-1-1Z',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9ZM10.4 10.4l3.1 3.1',
  message:
    'M2.25 4a1.25 1.25 0 0 1 1.25-1.25h9A1.25 1.25 0 0 1 13.75 4v6a1.25 1.25 0 0 1-1.25 1.25H7.5l-3 2.5v-2.5h-1A1.25 1.25 0 0 1 2.25 10Z',
};

export type IconName = keyof typeof PATHS;
export type Tone = 'quiet' | 'accent' | 'good' | 'warn' | 'bad' | 'night';

export interface IconProps {
  name: IconName;
  tone?: Tone;
  /** For an icon that says something the text beside it does not. */
  label?: string;
}

export function Icon({ name, tone, label }: IconProps): ReactNode {
  return (
    <svg
      className="icon"
      viewBox="0 0 16 16"
      data-icon={name}
      data-tone={tone}
      role="img"
      aria-label={label}
      aria-hidden={label ? undefined : true}
    >
      <path d={PATHS[name]} />
    </svg>
  );
}
