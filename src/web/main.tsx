import { render } from 'preact';
import { App } from './app.tsx';
import { stop } from './service/commands.ts';
import { keepConnected } from './service/link.ts';

// Listening first and outside the components, so that neither a focused field nor a failed render can take the key.
addEventListener('keydown', ({ key, repeat }) => key === 'Escape' && !repeat && void stop(), { capture: true });

keepConnected();
render(<App />, document.body);
