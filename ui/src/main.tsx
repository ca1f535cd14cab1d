import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { Toaster } from "sonner";
import { queryClient } from "./api/cache";
import { followTheme } from "./lib/theme";
import { router } from "./router";
import "@fontsource-variable/inter/wght.css";
import "./styles.css";

followTheme();

createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <RouterProvider router={router} />
      <Toaster
        toastOptions={{
          unstyled: true,
          className: "card flex w-full items-center gap-2 px-3 py-2.5 font-sans shadow-float",
          classNames: { actionButton: "link ml-auto", error: "[&_svg]:text-bad", success: "[&_svg]:text-good" },
        }}
      />
    </QueryClientProvider>
  </StrictMode>,
);
