import type { ReactNode, Ref } from 'react';
import { t } from '../i18n/translate.ts';
import { Icon } from './icon.tsx';

/** Shown by CSS while its scroller has more to read, so that a long command never passes for a short one. */
export function MoreBelow(): ReactNode {
  return (
    <div className="more-below" aria-hidden>
      <span>
        <Icon name="down" />
        {t('common.moreBelow')}
      </span>
    </div>
  );
}

interface ScrollBoxProps {
  label: string;
  className: string;
  ref?: Ref<HTMLDivElement>;
  children: ReactNode;
}

/** A named area that the keyboard can reach and scroll. */
export function ScrollBox({ label, className, ref, children }: ScrollBoxProps): ReactNode {
  return (
    // biome-ignore lint/a11y/useSemanticElements: it holds text, not a form's fields
    // biome-ignore lint/a11y/noNoninteractiveTabindex: scrolling needs the focus
    <div ref={ref} className={className} role="group" aria-label={label} tabIndex={0}>
      {children}
    </div>
  );
}

export function CodeBlock({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <ScrollBox className="well" label={label}>
      <pre>{text}</pre>
      <MoreBelow />
    </ScrollBox>
  );
}
