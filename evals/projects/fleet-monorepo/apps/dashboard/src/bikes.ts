import { defineStore } from "pinia";

export const useBikes = defineStore("bikes", { state: () => ({ available: 0 }) });
