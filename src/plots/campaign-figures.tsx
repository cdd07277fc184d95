import { group, max } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import type { VNode } from 'preact';
import type { CampaignResult, CampaignStatistics } from '../api/campaigns.ts';
import { STRATEGY_NAMES } from '../api/run-basics.ts';
import { AXIS_ROOM, Axes, pixel, ticksOf } from './axes.tsx';
import { Figure, headingHeight } from './figure.tsx';
import { Legend, legendHeight, swatchMark } from './legend.tsx';
import { fitText, INK, MUTED, seriesColor, textWidth } from './theme.ts';
import { damageWords, percent } from './words.ts';

/** More rows than this are a table's job. */
const MOST_DAMAGES = 40;
const BAR_HEIGHT = 11;
const ROW_GAP = 11;

/** A strategy has one colour in every figure. */
function strategyColor(name: string): string {
  return seriesColor((STRATEGY_NAMES as readonly string[]).indexOf(name));
}

/** Mean trials by damage and strategy, with confidence intervals, and the success rate wherever a run failed. */
export function CampaignChart({ campaign, width = 760 }: { campaign: CampaignResult; width?: number }): VNode {
  const { byDamage, byStrategy, maxTrials } = campaign;
  const strategies = byStrategy.map(({ strategy }) => strategy);
  const damages = [...group(byDamage, ({ damage = 'none' }) => damage)];
  const rows: [string, CampaignStatistics[]][] = damages
    .slice(0, MOST_DAMAGES)
    .map(([damage, statistics]) => [damageWords(damage), statistics]);
  if (damages.length > 1) rows.push([`all ${damages.length} damages`, byStrategy]);

  const heading = {
    title: `Trials by damage and strategy${damages.length > MOST_DAMAGES ? `: the first ${MOST_DAMAGES} damages` : ''}`,
    subtitle: `Means with 95% confidence intervals; a failed run counts as ${maxTrials + 1} trials`,
  };
  const labelWidth = Math.min(0.4 * width, max(rows, ([label]) => textWidth(label, 11)) ?? 0);
  const [left, right, top] = [Math.round(labelWidth) + 20, width - 84, headingHeight(heading)];
  const rowHeight = strategies.length * BAR_HEIGHT + ROW_GAP;
  const bottom = top + Math.max(1, rows.length) * rowHeight;
  const shown = rows.flatMap(([, statistics]) => statistics);
  const most = Math.min(maxTrials + 1, max(shown, ({ meanTrials }) => meanTrials.high) ?? 1);
  const x = scaleLinear([0, Math.ceil(most)], [left, right]).clamp(true);
  const legend = strategies.map((name) => ({ label: name, mark: swatchMark(strategyColor(name)) }));
  const legendTop = bottom + AXIS_ROOM.bottom;

  return (
    <Figure width={width} height={legendTop + legendHeight(legend, width - left) + 6} {...heading}>
      <Axes x={x} y={scaleLinear([bottom, top])} xLabel="trials" xTicks={ticksOf(x, 45, true)} yTicks={[]} />
      {rows.map(([label, statistics], row) => (
        <g key={label} transform={`translate(0,${top + row * rowHeight})`} font-size={11}>
          <text
            x={left - 8}
            y={rowHeight / 2 + 4}
            text-anchor="end"
            font-weight={statistics === byStrategy ? 'bold' : undefined}
          >
            {fitText(label, labelWidth + 1, 11)}
          </text>
          {statistics.map(({ strategy, meanTrials: { value, low, high }, successRate }) => {
            const y = ROW_GAP / 2 + strategies.indexOf(strategy) * BAR_HEIGHT;
            const whisker = `M${pixel(x(low))},2.5v5m0,-2.5H${pixel(x(high))}m0,-2.5v5`;
            return (
              <g key={strategy} transform={`translate(0,${y})`}>
                <rect x={left} width={pixel(x(value) - left)} height={BAR_HEIGHT - 1} fill={strategyColor(strategy)} />
                {high > low && <path d={whisker} stroke={INK} fill="none" />}
                {successRate.value < 1 && (
                  <text x={pixel(x(high)) + 5} y={8.5} font-size={10} fill={MUTED}>
                    {percent(successRate.value)} recovered
                  </text>
                )}
              </g>
            );
          })}
        </g>
      ))}
      <Legend entries={legend} x={left} y={legendTop} width={width - left} />
    </Figure>
  );
}
