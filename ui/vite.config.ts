import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  root: import.meta.dirname,
  plugins: [react()],
  build: {
    outDir: "../dist/ui",
    emptyOutDir: true,
    // Nothing is inlined, so that the page runs under a policy of 'self' alone.
    assetsInlineLimit: 0,
    // One script of about 500 kB holds every screen, so that no click waits for a download.
    chunkSizeWarningLimit: 700,
  },
  server: { proxy: { "/api": process.env.HEADWATER_URL ?? "http://127.0.0.1:4318" } },
});
