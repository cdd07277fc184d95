import { minIndex } from 'd3-array';
import type { VNode } from 'preact';
import { distance, type Point } from '../../base/plane.ts';
import { applyDamage, formatDamage, parseDamage } from '../../hal/model/damage.ts';
import { angleOfGene, tipPosition } from '../../hal/model/kinematics.ts';
import type { ArchiveView, MapLayer } from '../api/maps.ts';
import { type Archive, archiveInfo, controllerAt } from '../archive/archive.ts';
import { MapFigure } from '../plots/map.tsx';
import { armMark, choiceMark, DAMAGED, INTACT, targetMark } from '../plots/marks.tsx';
import { centimetres, counted, damageWords, fixed, pointWords } from '../plots/words.ts';
import { checkTarget, defaultTarget } from '../runs/run.ts';
import { distanceLayer, performanceLayer } from './layer.ts';

interface Goal {
  target: Point;
  tolerance: number;
}

export function performanceFigure(archive: Archive, side?: number): VNode {
  const { cells, meanPerformance } = archiveInfo(archive);
  return (
    <MapFigure
      title="Performance: minus the variance of the genes"
      subtitle={`${counted(cells, 'elite')}; mean ${fixed(meanPerformance, 5)}; logarithmic scale`}
      geometry={archive.geometry}
      layer={performanceLayer(archive)}
      side={side}
    />
  );
}

export function priorLayer(archive: Archive, target: Point): MapLayer {
  checkTarget(target, archive.geometry);
  const distances = archive.x.map((x, elite) => distance({ x, y: archive.y[elite] }, target));
  return distanceLayer(archive, distances, 'intact distance to the target (m)');
}

export function priorFigure(archive: Archive, { target, tolerance }: Goal, side?: number): VNode {
  return (
    <MapFigure
      title="The prior"
      subtitle={`Each elite's distance to ${pointWords(target)} on the intact arm`}
      geometry={archive.geometry}
      layer={priorLayer(archive, target)}
      target={target}
      marks={[targetMark(target, tolerance)]}
      side={side}
    />
  );
}

/** What trying every elite on an exact arm with this damage would show. No strategy ever sees it. */
export function truthFigure(archive: Archive, { target, tolerance }: Goal, spec: string, side?: number): VNode {
  const { geometry } = archive;
  checkTarget(target, geometry);
  const damage = parseDamage(spec, geometry.links.length);
  const command = (elite: number): number[] => controllerAt(archive, elite).map(angleOfGene);
  const distances = archive.x.map((_, elite) =>
    distance(tipPosition(geometry, applyDamage(damage, command(elite))), target),
  );
  const best = minIndex(distances);
  const marks = [
    targetMark(target, tolerance),
    armMark('intact arm', geometry, command(best), INTACT),
    armMark('damaged arm', geometry, applyDamage(damage, command(best)), DAMAGED),
    choiceMark('best elite', { x: archive.x[best], y: archive.y[best] }),
  ];
  return (
    <MapFigure
      title={`Ground truth: the best elite is ${centimetres(distances[best])} away`}
      subtitle={`Damage: ${damageWords(formatDamage(damage))}`}
      layer={distanceLayer(archive, distances, 'damaged distance to the target (m)')}
      {...{ geometry, target, marks, side }}
    />
  );
}

export function archiveFigure(archive: Archive, { target, tolerance, damage }: ArchiveView): VNode {
  if (damage === undefined) return target ? priorFigure(archive, { target, tolerance }) : performanceFigure(archive);
  return truthFigure(archive, { target: target ?? defaultTarget(archive.geometry), tolerance }, damage);
}
