document.title = "Holdco";
