import { Document, isCollection, isMap, isScalar, isSeq, type Pair, type Scalar, visit } from 'yaml';
import * as z from 'zod';
import { type RigSettingsInput, rigFileSchema } from '../../hal/rig-schema.ts';

type Shape = z.core.JSONSchema.JSONSchema;

/** A rig file's text. With `commented`, each key is explained in the schema's own words. */
export function rigYaml(settings: RigSettingsInput, commented = false): string {
  const document = new Document(settings, { aliasDuplicateObjects: false });
  // Sections and the list of joints take a line for each entry; whatever lies deeper fits on one.
  visit(document, (_, node, path) => {
    if (isCollection(node)) node.flow = path.filter(isCollection).length >= 2;
  });
  if (commented) explain(document.contents, z.toJSONSchema(rigFileSchema, { io: 'input' }), true);
  return document.toString({ lineWidth: 0 });
}

function explain(node: unknown, shape: Shape, spaced = false): void {
  if (!isMap(node)) return;
  const { properties = {} } =
    (shape.oneOf as Shape[] | undefined)?.find(
      (option) => (option.properties?.driver as Shape | undefined)?.const === node.get('driver'),
    ) ?? shape;
  for (const [index, { key, value }] of (node.items as Pair<Scalar<string>>[]).entries()) {
    const inner = properties[key.value] as Shape;
    const lines = [inner.description ?? []].flat();
    if (isSeq(value) && isMap(value.items[0])) {
      const entry = (inner.items as Shape).properties ?? {};
      const keys = (value.items[0].items as Pair<Scalar<string>>[]).map(({ key }) => key.value);
      lines.push(...keys.map((name) => `  ${name}: ${(entry[name] as Shape).description}`));
    }
    const comment = lines.map((line) => ` ${line}`).join('\n');
    if (isScalar(value) || (isCollection(value) && value.flow)) value.comment = comment;
    else key.commentBefore = comment;
    key.spaceBefore = spaced && index > 0;
    explain(value, inner);
  }
}
