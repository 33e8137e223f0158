import type { ReactNode } from 'react';
import { t } from '../i18n/translate.ts';
import { CodeBlock } from '../ui/scroll-box.tsx';
import type { CallInput } from './call-input.ts';
import { DiffWell } from './diff-well.tsx';
import type { Field } from './files.ts';

const INLINE_FIELD_CHARS = 120;

function Fields({ fields }: { fields: Field[] }): ReactNode {
  if (fields.length === 0) return null;
  return (
    <dl className="fields">
      {fields.map(([name, value], index) => {
        const long = value.length > INLINE_FIELD_CHARS || value.includes('\n');
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: two names can look the same once escaped
          <div key={index} data-long={long || undefined}>
            <dt>{name}</dt>
            <dd>{long ? <CodeBlock label={name} text={value} /> : value}</dd>
          </div>
        );
      })}
    </dl>
  );
}

export function InputView({ input }: { input: CallInput }): ReactNode {
  return (
    <>
      {input.command !== undefined && <CodeBlock label={t('permission.commandText')} text={input.command} />}
      {input.diff && <DiffWell label={t('permission.diff')} files={input.diff} />}
      <Fields fields={input.fields} />
    </>
  );
}
