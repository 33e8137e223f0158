import * as z from 'zod';

export const ChangedFile = z.object({
  path: z.string(),
  status: z.enum(['added', 'modified', 'deleted', 'renamed']),
  oldPath: z.string().optional(),
  /**
   * Git's modes: `000000` no file, `100644`, `100755` executable, `120000` a link, `160000` a submodule.
   * Both are absent for a file whose mode stayed, and for a plain one that came or went.
   */
  oldMode: z.string().optional(),
  newMode: z.string().optional(),
  /** Line counts; null for a binary file. */
  added: z.number().nullable(),
  removed: z.number().nullable(),
});
export type ChangedFile = z.infer<typeof ChangedFile>;
