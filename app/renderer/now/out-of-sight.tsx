import { type ReactNode, useEffect, useState } from 'react';
import { t } from '../i18n/translate.ts';
import { showCard } from '../state/store.ts';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';

type Sighting = 'seen' | 'above' | 'below';

/** Leads to the cards that have never been on screen. The list itself must not move under a reader. */
export function OutOfSight({ cardIds }: { cardIds: string[] }): ReactNode {
  const [sightings, setSightings] = useState<Record<string, Sighting>>({});

  // biome-ignore lint/correctness/useExhaustiveDependencies: `cardIds` counts by value
  useEffect(() => {
    const observers = cardIds.map((id) => {
      const observer = new IntersectionObserver((entries) => {
        for (const { isIntersecting, boundingClientRect } of entries) {
          const now = isIntersecting ? 'seen' : boundingClientRect.top < innerHeight / 2 ? 'above' : 'below';
          setSightings((before) => (before[id] === 'seen' ? before : { ...before, [id]: now }));
        }
      });
      const head = document.getElementById(`card-${id}`)?.firstElementChild;
      if (head) observer.observe(head);
      return observer;
    });
    return () => {
      for (const observer of observers) observer.disconnect();
    };
  }, [cardIds.join()]);

  const unseen = cardIds.filter((id) => sightings[id] && sightings[id] !== 'seen');
  const [first] = unseen;
  if (!first) return null;
  return (
    <div className="out-of-sight">
      <Button onPress={() => showCard(first)}>
        <Icon name={sightings[first] === 'above' ? 'send' : 'down'} />
        {t('needs.outOfSight', { count: unseen.length })}
      </Button>
    </div>
  );
}
