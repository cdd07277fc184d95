import { z } from 'zod';

// The page's content security policy forbids `eval`, which zod would try as soon as a schema is defined.
z.config({ jitless: true });
