declare module "virtual:frame-runtime" {
  const code: string;
  export default code;
}
