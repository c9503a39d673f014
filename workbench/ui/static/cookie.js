const YEAR_SECONDS = 365 * 24 * 3600;

export default function ({ data }) {
  document.cookie = `${data.name}=${encodeURIComponent(data.value)}; path=/; max-age=${YEAR_SECONDS}; samesite=strict`;
}
