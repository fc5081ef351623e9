import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  root: import.meta.dirname,
  plugins: [react()],
  // Nothing is inlined, so that the page runs under a policy of 'self' alone.
  build: { outDir: "../dist/ui", emptyOutDir: true, assetsInlineLimit: 0 },
  server: { proxy: { "/api": process.env.HEADWATER_URL ?? "http://127.0.0.1:4318" } },
});
