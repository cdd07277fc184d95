import { closest, distance } from 'fastest-levenshtein';
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  type Scalar,
  visit,
} from 'yaml';
import * as z from 'zod';
import { LimberError, messageOf } from '../base/errors.ts';
import { parseDecimal } from '../base/numbers.ts';
import { readUserFile, writeUserFile } from './files.ts';

type Shape = z.core.JSONSchema.JSONSchema;
export type KeyPath = readonly (string | number)[];

const MAX_BYTES = 128 * 1024;

/**
 * A YAML or JSON file that people edit by hand. Letter case, `_` and `-` do not matter in keys and choices, and a number
 * may have a decimal comma or a degree sign. Errors give the line, the key and what was expected.
 */
export class ConfigFile<Schema extends z.ZodType> {
  private readonly lines = new LineCounter();
  private readonly document: Document;
  /** The keys that each mapping may have, for suggestions. */
  private readonly knownKeys = new Map<unknown, string[]>();

  static async read<Schema extends z.ZodType>(path: string, schema: Schema): Promise<ConfigFile<Schema>> {
    return new ConfigFile(path, schema, new TextDecoder().decode(await readUserFile(path, MAX_BYTES)));
  }

  private constructor(
    private readonly path: string,
    private readonly schema: Schema,
    text: string,
  ) {
    if (text.includes('\0')) throw new LimberError('bad-file', `${path} is not UTF-8 text. Save it as UTF-8.`);
    // Text pasted from a web page brings no-break spaces, which YAML takes for letters.
    this.document = parseDocument(text.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' '), {
      lineCounter: this.lines,
      prettyErrors: false,
    });
    const [error] = this.document.errors;
    if (error) throw new LimberError('bad-file', `${this.place(error.pos[0])}: ${error.message}`);
    this.respell(this.document.contents, [z.toJSONSchema(schema, { io: 'input' })]);
  }

  value(): z.output<Schema> {
    const result = this.schema.safeParse(this.data(), { reportInput: true });
    if (result.success) return result.data;
    throw new LimberError('bad-file', result.error.issues.flatMap((issue) => this.describe(issue)).join('\n'));
  }

  /** Sets values and saves, keeping the comments. Saves nothing if the result would not be valid. */
  async update(changes: readonly (readonly [KeyPath, unknown])[]): Promise<void> {
    this.expandAliases();
    for (const [path, value] of changes) {
      if (value === undefined) this.document.deleteIn(path);
      else this.document.setIn(path, typeof value === 'object' ? this.document.createNode(value) : value);
    }
    this.value();
    const json = /\.json$/i.test(this.path);
    await writeUserFile(
      this.path,
      json ? `${JSON.stringify(this.data(), null, 2)}\n` : this.document.toString({ lineWidth: 0 }),
    );
  }

  has(path: KeyPath): boolean {
    return this.document.hasIn(path);
  }

  /** A value that is set in one place must not change in the others that share it. */
  private expandAliases(): void {
    const { document } = this;
    const copies = new Map<unknown, Node>();
    visit(document, {
      Alias: (_, alias) => {
        const copy = document.createNode(alias.resolve(document)?.toJS(document), { flow: true });
        copies.set(alias, Object.assign(copy, { comment: alias.comment, commentBefore: alias.commentBefore }));
      },
    });
    visit(document, { Alias: (_, alias) => copies.get(alias) });
  }

  private data(): unknown {
    try {
      return this.document.toJS();
    } catch (cause) {
      throw new LimberError('bad-file', `${this.path}: ${messageOf(cause)}`, { cause });
    }
  }

  /** Rewrites keys, choices and numbers in the schema's own spelling. */
  private respell(node: unknown, candidates: readonly unknown[]): void {
    const shapes = (candidates.filter(Boolean) as Shape[]).flatMap(alternatives);
    if (shapes.length === 0) return;
    if (isScalar(node)) respellScalar(node, shapes);
    if (isSeq(node))
      for (const item of node.items)
        this.respell(
          item,
          shapes.map(({ items }) => items),
        );
    if (!isMap(node)) return;

    const keys = shapes.flatMap(({ properties }) => Object.keys(properties ?? {}));
    this.knownKeys.set(node, keys);
    const seen = new Set<unknown>();
    for (const { key, value } of node.items) {
      if (!isScalar(key)) continue;
      key.value = spelling(key.value, keys);
      if (seen.has(key.value))
        throw new LimberError('bad-file', `${this.place(key.range?.[0])}: "${key.value}" is given twice.`);
      seen.add(key.value);
      this.respell(
        value,
        shapes.map(({ properties }) => properties?.[String(key.value)]),
      );
    }
  }

  private describe(issue: z.core.$ZodIssue, above: KeyPath = []): string[] {
    const path = [...above, ...(issue.path as KeyPath)];
    if (issue.code === 'invalid_union') {
      const ofTheRightType = issue.errors.find((errors) =>
        errors.every(({ code, path }) => path.length > 0 || code === 'unrecognized_keys'),
      );
      if (ofTheRightType) return ofTheRightType.flatMap((inner) => this.describe(inner, path));
    }
    if (issue.code === 'unrecognized_keys') return issue.keys.map((key) => this.describeUnknown(path, key));
    const found = this.document.getIn(path);
    const message =
      issue.code === 'invalid_type' && found === undefined ? `missing; expected ${issue.expected}` : issue.message;
    const shown = found === undefined || isNode(found) ? '' : ` (found ${JSON.stringify(found)})`;
    return [`${this.placeOf(path)}: ${path.join('.') || 'the file'}: ${message}${shown}`];
  }

  private describeUnknown(parent: KeyPath, key: string): string {
    const known = (this.knownKeys.get(this.document.getIn(parent)) ?? []).filter((other) => other !== key);
    const nearest = known.length > 0 ? closest(key, known) : '';
    const close = nearest !== '' && distance(key, nearest) <= Math.max(2, key.length / 2);
    const advice = close
      ? `Did you mean "${nearest}"?`
      : `Keys that may stand here: ${[...new Set(known)].join(', ')}.`;
    return `${this.placeOf([...parent, key])}: unknown key "${[...parent, key].join('.')}". ${advice}`;
  }

  /** The line of a key, or of the nearest thing around it that the file has. */
  private placeOf(path: KeyPath): string {
    const parent = this.document.getIn(path.slice(0, -1));
    const key = isMap(parent) && parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key;
    const node = key || this.document.getIn(path, true);
    if (isNode(node) && node.range) return this.place(node.range[0]);
    return path.length > 0 ? this.placeOf(path.slice(0, -1)) : this.path;
  }

  private place(offset = 0): string {
    return `${this.path}, line ${this.lines.linePos(offset).line}`;
  }
}

function alternatives(shape: Shape): Shape[] {
  return (shape.anyOf ?? shape.oneOf)?.flatMap((option) => alternatives(option as Shape)) ?? [shape];
}

function spelling(word: unknown, known: readonly unknown[]): unknown {
  const bare = (text: unknown): string =>
    String(text)
      .toLowerCase()
      .replace(/[\s_-]/g, '');
  return known.find((other) => typeof other === 'string' && bare(other) === bare(word)) ?? word;
}

function respellScalar(node: Scalar, shapes: readonly Shape[]): void {
  if (typeof node.value !== 'string') return;
  const types = shapes.map(({ type }) => type);
  const text = node.value.replace(/\s*°$/, '');
  // "57,600" could be a thousands separator as well as a decimal comma, so it is left for the schema to refuse.
  const number = /^-?[1-9]\d{0,2},\d{3}$/.test(text) ? Number.NaN : parseDecimal(text.replace(',', '.'));
  if (!Number.isNaN(number) && (types.includes('number') || types.includes('integer'))) node.value = number;
  else if (types.includes('boolean') && /^(yes|no|true|false)$/i.test(text)) node.value = /^[yt]/i.test(text);
  else
    node.value = spelling(
      node.value,
      shapes.flatMap((shape) => shape.enum ?? [shape.const]),
    );
}
