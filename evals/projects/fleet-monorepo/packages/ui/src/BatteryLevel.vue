<script setup lang="ts">
defineProps<{ charge: number }>();
</script>

<template>
  <meter :value="charge" />
</template>
