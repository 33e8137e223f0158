import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { escapeLines } from '../state/escape-strings.ts';

interface MarkdownNode {
  type: string;
  value?: string;
  children?: MarkdownNode[];
  position?: { start: { offset?: number }; end: { offset?: number } };
}

/** Markdown that only formats text. The rest would load something, lead somewhere or vanish. */
const FORMATTING = new Set(
  `root paragraph text heading thematicBreak blockquote list listItem code inlineCode emphasis strong delete
  break table tableRow tableCell`.split(/\s+/),
);
const HOLDS_BLOCKS = new Set(['root', 'blockquote', 'listItem']);

function asTyped(node: MarkdownNode, source: string): string {
  // Only a bare address that was made into a link has no position.
  if (!node.position) return node.children?.[0]?.value ?? '';
  return source.slice(node.position.start.offset, node.position.end.offset);
}

function disarm(node: MarkdownNode, source: string): void {
  // Once more after parsing, which turns `&#x202e;` into the character itself.
  if (node.value) node.value = escapeLines(node.value);
  node.children &&= node.children.map((child) => {
    if (FORMATTING.has(child.type)) return child;
    const text = { type: 'text', value: asTyped(child, source) };
    return HOLDS_BLOCKS.has(node.type) ? { type: 'paragraph', children: [text] } : text;
  });
  for (const child of node.children ?? []) disarm(child, source);
}

function remarkDisarm(): (tree: MarkdownNode, file: unknown) => void {
  return (tree, file) => disarm(tree, String(file));
}

/** The agent's headings stay out of the panel's own outline. */
function Heading({ children }: { children?: ReactNode }): ReactNode {
  return <p className="markdown-heading">{children}</p>;
}

const COMPONENTS: Components = {
  ...Object.fromEntries(['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((tag) => [tag, Heading])),
  input: ({ checked }) => (checked ? '☑' : '☐'),
};

export default memo(function RenderedMarkdown({ text }: { text: string }): ReactNode {
  return (
    <ReactMarkdown remarkPlugins={[remarkGfm, remarkDisarm]} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  );
});
